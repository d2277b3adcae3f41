package dispatcher

import (
	"io"
	"log/slog"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func TestWhyAPlanStoppedDoesNotDenyWhatItMade(t *testing.T) {
	d, tool := &Dispatcher{log: slog.New(slog.DiscardHandler)}, new(registry.Tool)
	for want, refusal := range map[string]*policy.Refusal{
		"the audit trail cannot be written; try again later":                               d.trailDown(call{tool: tool}, io.EOF),
		"the audit trail cannot be reached; try again later with the same idempotency_key": d.trailDown(call{tool: tool, key: "k"}, io.EOF),
		"another write to the same record has not finished, so try again in a minute":      errBusy,
		"the call was cancelled":      errCancelled,
		"the server is shutting down": errShuttingDown,
	} {
		if got := withoutNothingChanged(refusal.Message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

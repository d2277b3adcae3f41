package dispatcher

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// How many bytes of arguments a row keeps. A write that runs keeps them all;
// the caps stop calls that do nothing from filling the disk.
const (
	keptForRead    = 2 << 10
	keptForRefusal = 16 << 10
	keptForWrite   = 8 * MaxMessage
	keptRaw        = 2 << 10
)

const (
	masked = "[redacted]"
	// A shorter secret could be an ordinary word.
	minSecret = 8
)

func (c *call) newRow(keep int) *audit.Row {
	return &audit.Row{
		Tool: c.tool.Name, Arguments: c.storedArguments(keep), CalledAt: c.started,
		Caller: c.peer.Caller.ID, Transport: c.peer.Transport, Client: c.withoutSecret(c.peer.Client), IdempotencyKey: c.key,
	}
}

// record puts the ending on the trail.
func (c *call) record(ctx context.Context, end *ending) {
	end.Message = c.withoutSecret(end.Message)
	row, trail := c.row, c.d.cfg.Trail
	switch {
	case !c.tool.Mutating:
		row = c.newRow(keptForRead)
	case row == nil:
		row = c.newRow(keptForRefusal)
	}
	row.Outcome, row.Reason, row.Detail, row.DurationMS = end.outcome, end.reason, end.Message, time.Since(c.started).Milliseconds()
	// These messages are fixed texts, which quote no argument.
	if end.Status != Forbidden && end.Status != NotFound && end.reason != reasonGuard {
		row.Detail = c.private(row.Detail)
	}
	if c.key != "" && end.outcome == audit.OK {
		row.Answer = string(end.JSON)
	}
	var err error
	level := slog.LevelInfo
	if end.outcome == audit.Unknown {
		level = slog.LevelWarn
	}
	switch {
	case !c.tool.Mutating:
		trail.RecordRead(ctx, *row)
		level = slog.LevelDebug
	case end.outcome == audit.Held:
		// The row was finished together with its approval.
	case c.row != nil:
		err = trail.Complete(ctx, row)
	case end.reason != reasonNoTrail:
		err = trail.Record(ctx, row)
	}
	if err != nil {
		c.d.cfg.Logger.Error("an outcome is missing from the trail", "tool", row.Tool, "row", row.ID, "outcome", row.Outcome, "error", err)
	}
	c.d.cfg.Logger.LogAttrs(ctx, level, "call", slog.String("tool", row.Tool), slog.String("caller", row.Caller),
		slog.String("outcome", string(row.Outcome)), slog.String("reason", row.Reason), slog.Int64("row", row.ID), slog.Int64("duration_ms", row.DurationMS))
}

func (c *call) withoutSecret(text string) string {
	if len(c.peer.Secret) < minSecret {
		return text
	}
	return strings.ReplaceAll(text, c.peer.Secret, masked)
}

// hides reports whether an argument is masked. Beside sensitive arguments, an
// undeclared one is too: it may be one of them, misspelt.
func (c *call) hides(name string) bool {
	return len(c.tool.Sensitive) > 0 && (slices.Contains(c.tool.Sensitive, name) || !c.tool.Declares(name))
}

func (c *call) hasSensitive() bool {
	for name := range c.sent {
		if c.hides(name) {
			return true
		}
	}
	return len(c.tool.Sensitive) > 0 && c.unreadable != nil
}

// cleanJSON encodes v for storing, or returns nil if it holds the credential.
func (c *call) cleanJSON(v map[string]any) []byte {
	text := jsonvalue.MustEncode(v)
	if c.withoutSecret(string(text)) != string(text) {
		return nil
	}
	return text
}

// private returns text fit for the trail and the log. An error can quote a
// sensitive value in any form, so then none of it is kept.
func (c *call) private(text string) string {
	if text != "" && c.hasSensitive() {
		return "[withheld: the call had sensitive arguments]"
	}
	return c.withoutSecret(text)
}

// storedArguments returns the arguments as sent, or as {"_raw": text} where a
// database could not hold them.
func (c *call) storedArguments(keep int) []byte {
	var text string
	if c.unreadable != nil {
		text = c.private(string(c.raw))
	} else {
		shown := maps.Clone(c.sent)
		for name := range shown {
			if c.hides(name) {
				shown[name] = masked
			}
		}
		text = c.withoutSecret(string(jsonvalue.MustEncode(shown)))
		if stored := []byte(text); len(stored) <= keep && storable(stored) {
			return stored
		}
	}
	text = strings.ToValidUTF8(jsonvalue.Clip(text, keptRaw), "\uFFFD")
	return jsonvalue.MustEncode(map[string]string{"_raw": strings.ReplaceAll(text, "\x00", `\0`)})
}

// storable reports whether JSON has no NUL, which PostgreSQL refuses, and is
// still whole after a secret was cut out of it.
func storable(data []byte) bool {
	if bytes.Contains(data, []byte(masked)) && !json.Valid(data) {
		return false
	}
	return !bytes.Contains(bytes.ReplaceAll(data, []byte(`\\`), nil), []byte(`\u0000`))
}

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
		Caller: c.peer.Caller.ID, Transport: c.peer.Transport, Client: c.withoutSecret(c.peer.Client),
	}
}

// openRow makes a write's row durable before the store hears of it.
func (c *call) openRow(ctx context.Context) *ending {
	if !c.tool.Mutating {
		return nil
	}
	row := c.newRow(keptForWrite)
	if err := c.d.cfg.Trail.Begin(ctx, row); err != nil {
		return c.noTrail(err)
	}
	c.row = row
	return nil
}

func (c *call) noTrail(err error) *ending {
	c.d.cfg.Logger.Error("a write was refused because the trail cannot be written", "tool", c.tool.Name, "caller", c.peer.Caller.ID, "error", err)
	return refuse(reasonNoTrail, "the audit trail cannot be written, so the call did not run and nothing was changed; try again later")
}

// record puts the ending on the trail.
func (c *call) record(ctx context.Context, end *ending) {
	end.Message = c.withoutSecret(end.Message)
	row, trail, took := c.row, c.d.cfg.Trail, time.Since(c.started)
	switch {
	case !c.tool.Mutating:
		row = c.newRow(keptForRead)
	case row == nil:
		row = c.newRow(keptForRefusal)
	}
	row.Outcome, row.Reason, row.Detail, row.DurationMS = end.outcome, end.reason, end.Message, took.Milliseconds()
	if end.Status != Forbidden && end.Status != NotFound {
		row.Detail = c.private(row.Detail)
	}
	var err error
	level := slog.LevelInfo
	switch {
	case !c.tool.Mutating:
		trail.RecordRead(ctx, *row)
		level = slog.LevelDebug
	case c.row != nil:
		err = trail.Complete(ctx, row)
	case end.reason != reasonNoTrail:
		err = trail.Record(ctx, row)
	}
	if err != nil {
		c.d.cfg.Logger.Error("an outcome is missing from the trail", "tool", row.Tool, "row", row.ID, "outcome", row.Outcome, "error", err)
	}
	c.d.cfg.Logger.LogAttrs(ctx, level, "call", slog.String("tool", row.Tool), slog.String("caller", row.Caller),
		slog.String("outcome", string(row.Outcome)), slog.String("reason", row.Reason), slog.Int64("row", row.ID), slog.Duration("took", took))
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

// private returns text fit for the trail and the log. An error can quote a
// sensitive value in any form, so then none of it is kept.
func (c *call) private(text string) string {
	hidden := len(c.tool.Sensitive) > 0 && c.unreadable != nil
	for name := range c.sent {
		hidden = hidden || c.hides(name)
	}
	if hidden && text != "" {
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

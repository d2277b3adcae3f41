package dispatcher

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// How many bytes of arguments a row keeps. A write that runs keeps them all;
// the caps stop calls that do nothing from filling the disk.
const (
	keptForRead    = 2 << 10
	keptForRefusal = 16 << 10
	keptForWrite   = 8 * jsonvalue.MaxMessage
	keptRaw        = 2 << 10
)

const (
	masked = sentence.Hidden
	// A shorter secret could be an ordinary word.
	minSecret = 8
)

func (c call) withoutSecret(text string) string {
	if len(c.caller.Secret) < minSecret {
		return text
	}
	return strings.ReplaceAll(text, c.caller.Secret, masked)
}

// hides reports whether an argument is masked. Beside sensitive arguments, an
// undeclared one is too: it may be one of them, misspelt.
func (c call) hides(name string) bool {
	if c.hidesRows() {
		return name != argTool
	}
	return len(c.tool.Sensitive) > 0 && (slices.Contains(c.tool.Sensitive, name) || !c.tool.Declares(name))
}

func (c call) hasSensitive() bool {
	for name := range c.sent {
		if c.hides(name) {
			return true
		}
	}
	return c.sent == nil && (len(c.tool.Sensitive) > 0 || c.hidesRows())
}

// cleanJSON encodes v for storing, or returns nil if it holds the credential.
func (c call) cleanJSON(v any) []byte {
	text := jsonvalue.MustEncode(v)
	if c.withoutSecret(string(text)) != string(text) {
		return nil
	}
	return text
}

// private returns text fit for the trail and the log. An error can quote a
// sensitive value in any form, so then none of it is kept.
func (c call) private(text string) string {
	if text != "" && c.hasSensitive() {
		return "[withheld: the call had sensitive arguments]"
	}
	return c.withoutSecret(text)
}

// storedArguments returns the arguments as sent, without the sensitive ones.
func (c call) storedArguments(keep int) []byte {
	if c.sent == nil {
		return asRaw(c.private(string(c.raw)))
	}
	shown := maps.Clone(c.sent)
	for name := range shown {
		if c.hides(name) {
			shown[name] = masked
		}
	}
	return c.storable(shown, keep)
}

// storable encodes an object, or gives {"_raw": text} where a database could not hold it.
func (c call) storable(object map[string]any, keep int) []byte {
	text := c.withoutSecret(string(jsonvalue.AppendValue(nil, object)))
	if stored := []byte(text); len(stored) <= keep && isStorable(stored) {
		return stored
	}
	return asRaw(text)
}

func asRaw(text string) []byte {
	text = strings.ToValidUTF8(jsonvalue.Clip(text, keptRaw), "\uFFFD")
	return jsonvalue.MustEncode(map[string]string{"_raw": strings.ReplaceAll(text, "\x00", `\0`)})
}

// isStorable reports whether JSON has no NUL, which PostgreSQL refuses, and is
// still whole after a secret was cut out of it.
func isStorable(data []byte) bool {
	if bytes.Contains(data, []byte(masked)) && !json.Valid(data) {
		return false
	}
	return !bytes.Contains(bytes.ReplaceAll(data, []byte(`\\`), nil), []byte(`\u0000`))
}

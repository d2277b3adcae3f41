package jsonvalue

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Encode writes v as compact JSON with sorted keys. It leaves <, > and &
// alone, since a model reads the text as it stands.
func Encode(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), nil
}

// MustEncode is Encode for values made of JSON values only.
func MustEncode(v any) []byte {
	data, err := Encode(v)
	if err != nil {
		panic(fmt.Sprintf("not a JSON value: %v", err))
	}
	return data
}

// AppendValue is Encode for the path of every call, where the libraries'
// reflection would take a fifth of the time. Stored hashes depend on Encode's exact text.
func AppendValue(out []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		out, _ = jsontext.AppendQuote(out, v) // broken UTF-8 is replaced
		return out
	case int:
		return strconv.AppendInt(out, int64(v), 10)
	case bool:
		return strconv.AppendBool(out, v)
	case []any:
		out = append(out, '[')
		for _, item := range v {
			out = append(AppendValue(out, item), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case map[string]any:
		return appendObject(out, v)
	case nil:
		return append(out, "null"...)
	}
	return append(out, MustEncode(v)...)
}

func appendObject(out []byte, object map[string]any) []byte {
	names := make([]string, 0, 32)
	for name := range object {
		names = append(names, name)
	}
	slices.Sort(names)
	out = append(out, '{')
	for _, name := range names {
		out, _ = jsontext.AppendQuote(out, name)
		out = append(AppendValue(append(out, ':'), object[name]), ',')
	}
	return append(bytes.TrimSuffix(out, []byte(",")), '}')
}

// Show quotes a value for a message, cut to a readable length.
func Show(v any) string { return Clip(string(MustEncode(v)), 80) }

// Clip cuts s to at most n bytes and an ellipsis, between characters.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "") + "…"
}

// Clone copies v deeply.
func Clone(v any) any {
	switch v := v.(type) {
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = Clone(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			object[key] = Clone(item)
		}
		return object
	}
	return v
}

// Hash names a list of JSON values. Hashes are stored, so the form must not change.
func Hash(values ...any) string {
	sum := sha256.Sum256(MustEncode(values))
	return hex.EncodeToString(sum[:16])
}

// AsObject returns a result as an object, wrapping any other value.
func AsObject(result json.RawMessage) json.RawMessage {
	if bytes.HasPrefix(result, []byte("{")) {
		return result
	}
	return fmt.Appendf(nil, `{"result":%s}`, result)
}

// Plain rewrites JSON without spacing and without needless escapes, so that a model reads & as itself.
func Plain(data []byte) ([]byte, error) {
	return jsontext.AppendFormat(nil, data, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

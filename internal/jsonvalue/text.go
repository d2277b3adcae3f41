package jsonvalue

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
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

// EncodeResult is Encode for JSON values on the path of every call, where it is
// several times as quick. Stored hashes depend on Encode's exact text.
func EncodeResult(v any) ([]byte, error) { return jsonv2.Marshal(v, resultOptions) }

var resultOptions = jsonv2.JoinOptions(
	jsonv2.Deterministic(true),
	jsontext.AllowInvalidUTF8(true),
	jsonv2.WithMarshalers(jsonv2.MarshalFunc(func(n json.Number) ([]byte, error) { return []byte(n), nil })),
)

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

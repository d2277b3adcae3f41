// Package bom reads text that may start with a byte-order mark, as PowerShell
// and some editors write it. The mark is dropped, and UTF-16 becomes UTF-8.
// Text without a mark is left as it is, even if it is not valid UTF-8.
package bom

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader decodes r as it is read.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode decodes data, and may return data itself.
func Decode(data []byte) []byte {
	// No mark starts with ASCII, so most messages need no copy.
	if len(data) == 0 || data[0] < utf8.RuneSelf {
		return data
	}
	// This cannot fail: broken UTF-16 becomes U+FFFD.
	text, _ := io.ReadAll(NewReader(bytes.NewReader(data)))
	return text
}

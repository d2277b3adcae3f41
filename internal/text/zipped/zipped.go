// Package zipped keeps long JSON in a text column, as gzip in base64. A database
// holds several copies of a value while it writes it.
package zipped

import (
	"bytes"
	"encoding/base64"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// start is gzip's first bytes in base64. No JSON begins so.
const start = "H4sI"

// Write returns what fill writes, which is zipped if isLong. Writing to w cannot fail.
func Write(isLong bool, fill func(w io.Writer)) string {
	var text strings.Builder
	if !isLong {
		fill(&text)
		return text.String()
	}
	encoder := base64.NewEncoder(base64.StdEncoding, &text)
	zipper := gzip.NewWriter(encoder)
	fill(zipper)
	_, _ = zipper.Close(), encoder.Close()
	return text.String()
}

// Is reports whether Write has zipped a text.
func Is(text []byte) bool { return bytes.HasPrefix(text, []byte(start)) }

// Open returns a reader of the JSON that Write was given.
func Open(text []byte) (io.Reader, error) {
	if !Is(text) {
		return bytes.NewReader(text), nil
	}
	return gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text)))
}

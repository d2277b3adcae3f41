package protocol

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
)

// mcp-go scans a result again at each level of its envelope, which took a fifth
// of a call's time. So it encodes a stand-in, and the result is put in after.
// The mark is random and never sent, so no request's id can hold it.
var (
	mark           = rand.Text()
	textMark       = []byte(`"t` + mark + `"`)
	structuredMark = []byte(`{"s` + mark + `":0}`)
)

// standIn returns the stand-in for result, and keeps result for splice.
func (e *exchange) standIn(result json.RawMessage) *mcp.CallToolResult {
	e.result = result
	standIn := mcp.NewToolResultText("t" + mark)
	standIn.RawStructuredContent = structuredMark
	return standIn
}

// splice puts the result into an encoded reply.
func (e *exchange) splice(reply []byte) []byte {
	if e.result == nil {
		return reply
	}
	// Keys are written in order, so content comes first.
	head, rest, _ := bytes.Cut(reply, textMark)
	middle, tail, found := bytes.Cut(rest, structuredMark)
	if !found {
		return reply
	}
	// Room for the result twice, its escapes and a line end.
	out := append(make([]byte, 0, len(reply)+len(e.result)*9/4), head...)
	out, _ = jsontext.AppendQuote(out, e.result) // broken UTF-8 is replaced
	return append(append(append(out, middle...), dispatcher.Structured(e.result)...), tail...)
}

// A splicer takes mcp-go's answer to a call, which is one JSON value.
type splicer struct {
	w      http.ResponseWriter
	status int
	body   []byte
}

func (s *splicer) Header() http.Header { return s.w.Header() }

func (s *splicer) WriteHeader(status int) { s.status = status }

func (s *splicer) Write(p []byte) (int, error) {
	s.body = append(s.body, p...)
	return len(p), nil
}

func (s *splicer) send(e *exchange) {
	body := e.splice(s.body)
	s.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	s.w.WriteHeader(s.status)
	_, _ = s.w.Write(body) // fails only if the client has gone
}

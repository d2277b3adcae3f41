package protocol

import (
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAResultGoesOutAsOneLineOfValidText(t *testing.T) {
	e := &exchange{Message: Message{ID: []byte("9007199254740993")}, result: []byte("{\"a\":\n\"<\xff\"}")}
	answer := e.withResult([]byte(`{"jsonrpc":"2.0","id":1,"result":{"content":[],"resultType":"complete"}}`))
	kit.Equal(t, "the answer", string(answer), `{"jsonrpc":"2.0","id":9007199254740993,"result":{`+
		`"content":[{"type":"text","text":"{\"a\":\n\"<�\"}"}],"structuredContent":{"a":"<�"},"resultType":"complete"}}`)
}

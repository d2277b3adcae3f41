package testkit

import (
	"fmt"
	"strconv"
	"testing"
)

// A Conn speaks raw JSON-RPC, with no initialize, over either transport.
type Conn interface {
	Send(t testing.TB, message JSON) Reply
	Call(t testing.TB, tool string, arguments JSON) Reply
}

// Request returns a JSON-RPC request. Empty params are left out.
func Request(id int, method string, params JSON) JSON {
	return JSON(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q%s}`, id, method, member("params", params)))
}

// ToolCall returns a tools/call request. Empty arguments are left out.
func ToolCall(id int, tool string, arguments JSON) JSON {
	return Request(id, "tools/call", JSON(fmt.Sprintf(`{"name":%q%s}`, tool, member("arguments", arguments))))
}

func member(name string, value JSON) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(",%q:%s", name, value)
}

// Tools returns the list that tools/list gives.
func Tools(t testing.TB, c Conn) JSON {
	t.Helper()
	reply := c.Send(t, Request(1, "tools/list", ""))
	if reply.Get("result.tools") == "" {
		t.Fatalf("no list of tools: %s", reply.JSON)
	}
	return reply.Get("result.tools")
}

// A Reply is a JSON-RPC response.
type Reply struct{ JSON }

// OK returns a tool's result, or ends the test if the call failed.
func (r Reply) OK(t testing.TB) JSON {
	t.Helper()
	text := r.Get("result.content.0.text")
	if text == "" || r.Get("result.isError") == "true" {
		t.Fatalf("the call failed: %.2000s", r.JSON)
	}
	return JSON(text.Text())
}

// Refused wants an isError result whose text has every part.
func (r Reply) Refused(t testing.TB, parts ...string) {
	t.Helper()
	r.Want(t, `{"result":{"isError":true,"structuredContent":null}}`)
	Contains(t, r.Get("result.content.0.text").Text(), parts...)
}

// Fault wants a JSON-RPC error of this code whose message has every part.
func (r Reply) Fault(t testing.TB, code int, parts ...string) {
	t.Helper()
	r.Want(t, JSON(`{"error":{"code":`+strconv.Itoa(code)+`}}`))
	Contains(t, r.Get("error.message").Text(), parts...)
}

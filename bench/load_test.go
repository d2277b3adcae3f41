package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestTheCheckerAcceptsOnlyTheOrder(t *testing.T) {
	reply := func(text, more string) []byte {
		quoted, _ := json.Marshal(text)
		return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":%s}]%s}}`, quoted, more)
	}
	var c checker
	if err := c.check(reply(order, "")); err != nil {
		t.Fatal(err)
	}
	for _, wrong := range [][]byte{nil, reply(order, `,"isError":true`), reply(strings.Replace(order, "42", "43", 1), ""), []byte(`{"id":1,"error":{}}`)} {
		if c.check(wrong) == nil {
			t.Errorf("accepted %.80s", wrong)
		}
	}
}

package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func reply(text, more string) []byte {
	quoted, _ := json.Marshal(text)
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":%s}]%s}}`, quoted, more)
}

func TestTheCheckerAcceptsOnlyTheOrder(t *testing.T) {
	c := checker{order: order}
	if err := c.check(reply(order, "")); err != nil {
		t.Fatal(err)
	}
	for _, wrong := range [][]byte{nil, reply(order, `,"isError":true`), reply(strings.Replace(order, "42", "43", 1), ""), []byte(`{"id":1,"error":{}}`)} {
		if c.check(wrong) == nil {
			t.Errorf("accepted %.80s", wrong)
		}
	}
}

func TestTheMaskedRowAcceptsNoTrueContact(t *testing.T) {
	c := checker{order: maskedOrder}
	if err := c.check(reply(maskedOrder, "")); err != nil {
		t.Fatal(err)
	}
	for _, wrong := range []string{order, strings.Replace(order, email, maskedEmail, 1), strings.Replace(order, phone, maskedPhone, 1)} {
		if c.check(reply(wrong, "")) == nil {
			t.Error("accepted an order with a true email or phone number")
		}
	}
}

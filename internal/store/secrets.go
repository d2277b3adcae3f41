package store

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// Secrets are dropped before any expression runs, wherever in a reply they stand.
const (
	// accessToken is the shopper's credential for an order.
	accessToken = "access_token"
	// clientData lets a browser finish a payment.
	clientData = "client_data"
	// withheld marks a token in metadata. Metadata is written back whole, so a
	// key that was simply dropped would be lost from the store.
	withheld = "[withheld]"
)

// The name of an order's list of gift cards is not documented, so any such key counts.
var giftKey = regexp.MustCompile(`"\w*gift\w*"\s*:`)

func withoutSecrets(data json.RawMessage) json.RawMessage {
	if !mayHoldSecret(data) {
		return data
	}
	v, err := jsonvalue.Decode(data)
	if err != nil {
		return nil
	}
	dropSecrets(v, inRecord)
	return jsonvalue.MustEncode(v)
}

func mayHoldSecret(data []byte) bool {
	has := func(text string) bool { return bytes.Contains(data, []byte(text)) }
	hasEscapedLetter := has(`\u00`) && (has(`\u005`) || has(`\u006`) || has(`\u007`))
	return has(accessToken) || has(clientData) || hasEscapedLetter || (has("gift") && giftKey.Match(data))
}

// A place is the part of a reply that a value is in.
type place int

const (
	inRecord place = iota
	inGiftCard
	inMetadata
)

func dropSecrets(v any, at place) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			dropSecrets(item, at)
		}
	case map[string]any:
		for key, item := range v {
			isGift := strings.Contains(key, "gift")
			switch {
			case at == inMetadata && key == accessToken:
				v[key] = withheld
			case at == inMetadata || key == "metadata":
				dropSecrets(item, inMetadata)
			case key == accessToken || key == clientData || ((isGift || at == inGiftCard) && strings.Contains(key, "code")):
				delete(v, key)
			case isGift:
				dropSecrets(item, inGiftCard)
			default:
				dropSecrets(item, at)
			}
		}
	}
}

package sandbox

import (
	"encoding/json"
	"fmt"
)

// money is an amount in minor units of the store's one currency.
type money int64

func (m money) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"amount_minor":%d,"currency":"%s"}`, int64(m), currency), nil
}

func (m *money) UnmarshalJSON(text []byte) error {
	var wire struct {
		AmountMinor int64 `json:"amount_minor"`
	}
	err := json.Unmarshal(text, &wire)
	*m = money(wire.AmountMinor)
	return err
}

// metadata is a free-form object. Values stay raw so that numbers keep every
// digit, and nil encodes as {}.
type metadata map[string]json.RawMessage

func (m metadata) MarshalJSON() ([]byte, error) {
	if len(m) == 0 {
		return []byte("{}"), nil
	}
	return json.Marshal(map[string]json.RawMessage(m))
}

// orEmpty makes a nil slice encode as [] instead of null.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

package sandbox

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"
)

// money is an amount in minor units of the store's one currency.
type money int64

func (m money) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"amount_minor":%d,"currency":"%s"}`, int64(m), currencyMark), nil
}

func (m *money) UnmarshalJSON(text []byte) error {
	var wire struct {
		AmountMinor int64 `json:"amount_minor"`
	}
	err := json.Unmarshal(text, &wire)
	*m = money(wire.AmountMinor)
	return err
}

// maxAmount keeps an order's sums, and their products with a rate, within int64.
const maxAmount money = 1e14

// share is so many basis points of amount, rounded half up.
func share(amount money, bp int64) money { return (amount*money(bp) + 5000) / 10000 }

// portion is amount × part / whole, rounded down. part is at most whole.
func portion(amount, part, whole money) money {
	high, low := bits.Mul64(uint64(amount), uint64(part))
	quotient, _ := bits.Div64(high, low, uint64(max(whole, 1)))
	return money(quotient)
}

type stamps struct {
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

func (t *tx) stamps() stamps { return stamps{t.now, t.now} }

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

// distinct keeps the first of each id.
func distinct(ids []int64) []int64 {
	seen := map[int64]bool{}
	return slices.DeleteFunc(ids, func(id int64) bool {
		repeat := seen[id]
		seen[id] = true
		return repeat
	})
}

// oneOf refuses a value that is not among those allowed.
func oneOf(name, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return invalid("%s must be one of %s, not %q", name, strings.Join(allowed, ", "), value)
	}
	return nil
}

// cleanEmail is the form in which an address is stored.
func cleanEmail(email string) (string, error) {
	if !strings.Contains(email, "@") {
		return "", invalid("email must be an email address")
	}
	return fold(email), nil
}

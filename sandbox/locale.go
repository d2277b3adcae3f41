package sandbox

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// locale is what a shop is seeded with and keeps until it is reset.
type locale struct {
	Currency string `json:"currency"`
	TimeZone string `json:"time_zone"`
}

var (
	defaultLocale = locale{Currency: "USD", TimeZone: "UTC"}
	currencyCode  = regexp.MustCompile(`^[A-Z]{3}$`)
)

// newLocale leaves empty what it is given empty.
func newLocale(currency, zone string) (locale, error) {
	l := locale{strings.ToUpper(currency), zone}
	if currency != "" && !currencyCode.MatchString(l.Currency) {
		return locale{}, fmt.Errorf("the sandbox's currency must be a code of three letters, such as JPY, not %q", currency)
	}
	if _, err := loadZone(zone); err != nil {
		return locale{}, fmt.Errorf("the sandbox's time zone must be an IANA name, such as Asia/Tokyo, not %q", zone)
	}
	return l, nil
}

func (l locale) or(fallback locale) locale {
	return locale{cmp.Or(l.Currency, fallback.Currency), cmp.Or(l.TimeZone, fallback.TimeZone)}
}

// locale is read in each transaction, since another process may have reset the file.
func (t *tx) locale() locale {
	if t.settled == nil {
		stored, _ := document[locale](t, `SELECT value FROM meta WHERE key = 'locale'`)
		t.settled = &stored
	}
	return *t.settled
}

func (t *tx) setLocale(l locale) {
	t.settled = &l
	t.put(`REPLACE INTO meta VALUES ('locale', ?)`, l)
}

func (t *tx) checkLocale(asked locale) error {
	stored := t.locale()
	if wanted := asked.or(stored); wanted != stored {
		return fmt.Errorf("the shop is in %s and %s, not %s and %s; only a reset changes that, and it erases the shop's changes: "+
			"pass --reset to serve or sandbox", stored.Currency, stored.TimeZone, wanted.Currency, wanted.TimeZone)
	}
	return nil
}

// currencyMark stands for the shop's currency until encode replaces it, because
// MarshalJSON cannot know which shop an amount is of. It is random and never
// leaves the process, so no text from a client can hold it.
var currencyMark = rand.Text()

// encode is how JSON reaches the database or a client.
func (t *tx) encode(value any) []byte {
	text, err := json.Marshal(value)
	t.fail(err)
	if !bytes.Contains(text, []byte(currencyMark)) {
		return text
	}
	return bytes.ReplaceAll(text, []byte(currencyMark), []byte(t.locale().Currency))
}

package notice

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func open(t *testing.T) *db.DB {
	t.Helper()
	d, err := db.Open(t.Context(), db.Options{})
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, d.Close()) })
	return d
}

func write(t *testing.T, d *db.DB, op func(*db.Tx)) {
	t.Helper()
	kit.Check(t, d.Write(t.Context(), func(tx *db.Tx) error {
		op(tx)
		return nil
	}))
}

func TestTheOutboxStaysBoundedWithNoSender(t *testing.T) {
	d := open(t)
	write(t, d, func(tx *db.Tx) {
		rows := [][]any{{tx.Store, "old", "digest", time.Now().Add(-Kept - time.Hour), "{}"}}
		for i := range maxHolds {
			rows = append(rows, []any{tx.Store, fmt.Sprint(i), "held", time.Now(), "{}"})
		}
		tx.Insert("mcp_notices", "store_id cause event made_at content", rows...)
		Add(tx, holdOf(1, "key:a", ""), holdOf(1, "key:a", ""), holdOf(2, "key:a", ""))
	})
	kit.Check(t, d.Read(t.Context(), func(tx *db.Tx) error {
		n, err := tx.Number("SELECT count(*) FROM mcp_notices")
		kit.Equal(t, "notices", n, maxHolds)
		return err
	}))
}

func TestAPersonIsToldOnlyWhatTheyChoseAndMayAnswer(t *testing.T) {
	d, told := open(t), map[string]string{}
	isDown := true
	s := &Sender{DB: d, Log: slog.New(slog.DiscardHandler), Console: func(context.Context) string { return "" }}
	s.Mail = func(_ context.Context, to, subject, _ string) error {
		if isDown {
			return errors.New("down")
		}
		told[to] += subject
		return nil
	}
	people := map[string]Choice{
		"approver": {Events: Events, Rights: []string{"orders.refund"}}, "onlooker": {Events: Events},
		"reader": {Events: []Event{Digest}, AllRights: true}, "absent": {Events: Events, AllRights: true},
	}
	write(t, d, func(tx *db.Tx) {
		for name, choice := range people {
			choice.Address = name
			Choose(tx, name, choice)
		}
		tx.Do("UPDATE mcp_recipients SET seen_at = ? WHERE name = 'absent'", time.Now().Add(-Lapse-time.Hour))
		expired := holdOf(3, "key:a", "")
		expired.Until = time.Now()
		Add(tx, holdOf(1, "key:a", ""), holdOf(2, "key:a", ""), expired)
	})
	for range 3 {
		for name := range people {
			kit.Check(t, s.drain(t.Context(), name))
		}
		isDown = false
		write(t, d, func(tx *db.Tx) { tx.Do("UPDATE mcp_recipients SET busy_until = NULL") })
	}
	kit.Equal(t, "told", fmt.Sprint(told), "map[approver:2 approvals wait]")
}

func TestAPasswordCrossesNoNetworkInClear(t *testing.T) {
	for address, want := range map[string]string{
		"smtp://a:s3cret@mail.example?from=a@b.example":         "TLS",
		"smtps://a%40b.example:s3cret@mail.example":             "TLS",
		"smtp://a:s3cret@localhost.example?from=a@b.example":    "TLS",
		"smtp://a:s3cret@127.0.0.1:25?from=a@b.example":         "clear",
		"smtp://mail.example?from=a@b.example&tls=off":          "clear",
		"smtp://a:s3cret@mail.example?from=a@b.example&tls=off": "refused",
		"smtp://a:s3cret@mail.example":                          "refused",
		"smtp://a:s3cret/@mail.example":                         "refused",
	} {
		s, err := parseSMTP(address)
		got := map[bool]string{true: "clear", false: "TLS"}[s.inClear]
		if err != nil {
			got = "refused"
		}
		kit.Equal(t, address, got, want)
		kit.Equal(t, "the error has the password", strings.Contains(fmt.Sprint(err), "s3cret"), false)
	}
}

// Package notice tells people what needs them. A notice is written to one
// outbox, in the transaction of its cause, and a Sender takes it from there to
// each recipient. It holds no credential and approves nothing.
package notice

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// An Event is a kind of notice.
type Event string

// The events.
const (
	Held        Event = "held"
	InDoubt     Event = "doubt"
	NearLimit   Event = "limit"
	KeyExpiring Event = "key"
	Digest      Event = "digest"
)

// Events lists them all.
var Events = []Event{Held, InDoubt, NearLimit, KeyExpiring, Digest}

// ParseEvents returns the events of these names, each once.
func ParseEvents(names []string) ([]Event, error) {
	for _, name := range names {
		if name != "all" && !slices.Contains(Events, Event(name)) {
			return nil, fmt.Errorf("%.40q is no event; choose from held, doubt, limit, key and digest, or all", name)
		}
	}
	isLeftOut := func(e Event) bool { return !slices.Contains(names, string(e)) && !slices.Contains(names, "all") }
	return slices.DeleteFunc(slices.Clone(Events), isLeftOut), nil
}

// A Notice is one thing to tell. It is a stored format.
type Notice struct {
	Event Event `json:"event"`
	// Cause is the same for two notices of one event that need be told only once.
	Cause string `json:"-"`
	// Headline has only our words, and names that we have checked. Text may quote an agent or a customer.
	Headline string `json:"headline"`
	Text     string `json:"text,omitempty"`
	// Place is where the console shows it, such as "approvals/7".
	Place string `json:"place"`
	// Rights are those that a person needs to be told, beside that of reading the trail.
	Rights []string `json:"rights,omitempty"`
	// Until is when it is no longer worth telling.
	Until time.Time `json:"until"`
	// Approval is set if the event is Held.
	Approval Approval `json:"approval,omitzero"`

	id int64
}

// An Approval is a held call.
type Approval struct {
	ID     int64  `json:"id"`
	Tool   string `json:"tool"`
	Caller string `json:"caller"`
}

// OfHold returns the notice of a call that waits for somebody with these rights.
func OfHold(a Approval, summary string, rights []string, expires time.Time) Notice {
	return Notice{
		Event: Held, Cause: fmt.Sprint(a.ID), Place: fmt.Sprint("approvals/", a.ID), Rights: rights, Until: expires, Approval: a,
		Headline: fmt.Sprintf("Approval %d waits: %s wants to call %s.", a.ID, a.Caller, a.Tool), Text: summary,
	}
}

const (
	// Kept is how long the outbox remembers a cause.
	Kept = 14 * 24 * time.Hour
	// maxHolds bounds the only event that an agent can bring about at will.
	maxHolds = 10_000
)

func (n Notice) key() string { return string(n.Event) + ":" + n.Cause }

// Add queues the notices whose causes are new, in a transaction of db.Write. It makes no trip of its own.
func Add(tx *db.Tx, notices ...Notice) {
	if len(notices) == 0 {
		return
	}
	now := time.Now()
	for _, n := range notices {
		tx.Do("INSERT INTO mcp_notices (store_id, cause, event, made_at, content) VALUES (?, ?, ?, ?, ?) ON CONFLICT (store_id, cause) DO NOTHING",
			tx.Store, n.key(), string(n.Event), now, string(jsonvalue.MustEncode(n)))
	}
	// Whoever adds also clears out, since there may be no sender anywhere.
	tx.Do("DELETE FROM mcp_notices WHERE store_id = ? AND made_at < ?", tx.Store, now.Add(-Kept))
	tx.Do(`DELETE FROM mcp_notices WHERE store_id = ? AND event = 'held' AND id <=
		(SELECT id FROM mcp_notices WHERE store_id = ? ORDER BY id DESC LIMIT 1 OFFSET ?)`, tx.Store, tx.Store, int64(maxHolds))
}

// News returns those of the notices whose causes the outbox does not have.
func News(tx *db.Tx, notices ...Notice) ([]Notice, error) {
	keys := make([]string, len(notices))
	for i, n := range notices {
		keys[i] = n.key()
	}
	known, err := db.All(tx, db.ScanOne[string], "SELECT cause FROM mcp_notices WHERE store_id = ? AND cause IN {set}", tx.Store, keys)
	return slices.DeleteFunc(slices.Clone(notices), func(n Notice) bool { return slices.Contains(known, n.key()) }), err
}

// maxFolded approvals can be named in the shortest message that a chat service takes.
const maxFolded = 100

func noticesAfter(tx *db.Tx, id int64) ([]Notice, error) {
	scan := func(row db.Row) (n Notice, err error) {
		var content []byte
		if err = row.Scan(&n.id, &content); err == nil {
			err = json.Unmarshal(content, &n)
		}
		return n, err
	}
	return db.All(tx, scan, "SELECT id, content FROM mcp_notices WHERE store_id = ? AND id > ? ORDER BY id LIMIT ?", tx.Store, id, int64(maxFolded))
}

const selectNewest = "SELECT coalesce(max(id), 0) FROM mcp_notices WHERE store_id = ?"

package notice

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Lapse ends the notices of a person who stays away from the console. The store
// tells a person's rights only to their own session, so they are as old as the last visit.
const Lapse = 30 * 24 * time.Hour

// A Choice is what a recipient is told, and where. It is a stored format.
type Choice struct {
	// Address is "" for a webhook.
	Address   string   `json:"address,omitempty"`
	Events    []Event  `json:"events,omitempty"`
	Rights    []string `json:"rights,omitempty"`
	AllRights bool     `json:"all_rights,omitempty"`
}

// A Recipient is a webhook, or a person under their id on the trail.
type Recipient struct {
	Name string
	Choice
	SeenAt time.Time
	// Problem says why the try at TriedAt failed, or is "".
	Problem string
	TriedAt time.Time

	// told is the last notice that has been dealt with.
	told, failures int64
	busyUntil      time.Time
}

// HasLapsed reports whether a person has stayed away for too long.
func (r Recipient) HasLapsed() bool { return r.Address != "" && time.Since(r.SeenAt) > Lapse }

func (r Recipient) wants(n Notice) bool {
	holder := service.Caller{Rights: r.Rights, AllRights: r.AllRights}
	return slices.Contains(r.Events, n.Event) && holder.HasAll(n.Rights) && time.Now().Before(n.Until)
}

const selectRecipients = "SELECT name, choice, seen_at, problem, tried_at, told, failures, busy_until FROM mcp_recipients WHERE store_id = ?"

func scanRecipient(row db.Row) (r Recipient, err error) {
	var choice []byte
	err = row.Scan(&r.Name, &choice, db.TimeInto(&r.SeenAt), &r.Problem, db.TimeInto(&r.TriedAt), &r.told, &r.failures, db.TimeInto(&r.busyUntil))
	if err == nil {
		err = json.Unmarshal(choice, &r.Choice)
	}
	return r, err
}

// Recipients returns all of the store's.
func Recipients(tx *db.Tx) ([]Recipient, error) {
	return db.All(tx, scanRecipient, selectRecipients+" ORDER BY name", tx.Store)
}

// Find returns one, or nil.
func Find(tx *db.Tx, name string) (*Recipient, error) {
	return db.First(tx, scanRecipient, selectRecipients+" AND name = ?", tx.Store, name)
}

// enrol adds a recipient who is new. They are told nothing from before since.
func enrol(tx *db.Tx, name string, since time.Time) {
	tx.Do("INSERT INTO mcp_recipients (store_id, name, told) VALUES (?, ?, ("+selectNewest+" AND made_at < ?)) ON CONFLICT (store_id, name) DO NOTHING",
		tx.Store, name, tx.Store, since)
}

// Choose stores what a person wants to be told.
func Choose(tx *db.Tx, name string, c Choice) {
	now := time.Now()
	enrol(tx, name, now)
	tx.Do("UPDATE mcp_recipients SET choice = ?, seen_at = ? WHERE store_id = ? AND name = ?", string(jsonvalue.MustEncode(c)), now, tx.Store, name)
}

// Forget ends a person's notices.
func Forget(tx *db.Tx, name string) {
	tx.Do("DELETE FROM mcp_recipients WHERE store_id = ? AND name = ?", tx.Store, name)
}

func noteTry(tx *db.Tx, name string, failure error) {
	problem := ""
	if failure != nil {
		problem = db.Text(failure.Error(), 300)
	}
	tx.Do("UPDATE mcp_recipients SET problem = ?, tried_at = ? WHERE store_id = ? AND name = ?", problem, time.Now(), tx.Store, name)
}

package sandbox

import (
	"cmp"
	"strings"
	"time"
)

const stockTake = "stock_take"

var movementKinds = []string{
	"opening", "adjust", stockTake, "import", "transfer_out", "transfer_in", "reserve", "commit", "release", "restock", "sell",
}

// movement is a row of the stock ledger.
type movement struct {
	ID            int64     `json:"id"`
	VariantID     int64     `json:"variant_id"`
	SKU           string    `json:"sku"`
	LocationID    int64     `json:"location_id"`
	LocationCode  string    `json:"location_code"`
	Kind          string    `json:"kind"`
	Source        string    `json:"source"`
	OnHandDelta   int64     `json:"on_hand_delta"`
	ReservedDelta int64     `json:"reserved_delta"`
	OnHandAfter   int64     `json:"on_hand_after"`
	ReservedAfter int64     `json:"reserved_after"`
	Reason        string    `json:"reason,omitempty"`
	OrderID       int64     `json:"order_id,omitempty"`
	OrderNumber   string    `json:"order_number,omitempty"`
	ActorEmail    string    `json:"actor_email,omitempty"`
	CreatedAt     time.Time `json:"created_at"`
}

func (o *order) movement(kind string, onHand, reserved int64) movement {
	return movement{Kind: kind, Source: "order", OnHandDelta: onHand, ReservedDelta: reserved, OrderID: o.ID, OrderNumber: o.Number}
}

// logMovement skips a movement of nothing, unless it is a count.
func (t *tx) logMovement(v *variant, locationID int64, m movement) {
	if m.OnHandDelta == 0 && m.ReservedDelta == 0 && m.Kind != stockTake {
		return
	}
	at := t.location(locationID)
	m.ID, m.VariantID, m.SKU, m.LocationID, m.LocationCode = t.nextID("movement"), v.ID, v.SKU, at.ID, at.Code
	m.Source, m.Reason, m.ActorEmail, m.CreatedAt = cmp.Or(m.Source, "admin"), strings.TrimSpace(m.Reason), t.actor, t.now
	t.put(`INSERT INTO movements VALUES (?, ?, ?, ?)`, m, m.ID, v.ID, t.now.UnixMicro())
}

func listMovements(c *call) (reply, error) {
	l := &listing{doc: "doc", from: "movements", order: "id DESC"}
	l.filter("variant_id = ?", c.variant(c.pathID()).ID)
	return movementPage(c, l)
}

func listLocationMovements(c *call) (reply, error) {
	l := &listing{doc: "doc", from: "movements", order: "id DESC"}
	l.filter("doc ->> 'location_id' = ?", c.location(c.pathID()).ID)
	c.filterNumber(l, "variant_id", "variant_id = ?", 1)
	return movementPage(c, l)
}

func movementPage(c *call, l *listing) (reply, error) {
	c.filterChoice(l, "kind", movementKinds...)
	c.filterNumber(l, "order_id", "doc ->> 'order_id' = ?", 1)
	c.filterPeriod(l, "created_at")
	return storedPage(c, l)
}

package sandbox

import (
	"cmp"
	"slices"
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
func (t *tx) logMovement(v *variant, locationID int64, m movement) error {
	if m.OnHandDelta == 0 && m.ReservedDelta == 0 && m.Kind != stockTake {
		return nil
	}
	at, err := t.location(locationID)
	if err != nil {
		return err
	}
	m.ID, m.VariantID, m.SKU, m.LocationID, m.LocationCode = t.nextID("movement"), v.ID, v.SKU, at.ID, at.Code
	m.Source, m.Reason, m.ActorEmail, m.CreatedAt = cmp.Or(m.Source, "admin"), strings.TrimSpace(m.Reason), t.actor, t.now
	return t.put(`INSERT INTO movements VALUES (?, ?, ?, ?)`, m, m.ID, v.ID, t.now.UnixMicro())
}

func listMovements(c *call) (reply, error) {
	v, err := c.pathVariant()
	if err != nil {
		return reply{}, err
	}
	l := &listing{doc: "doc", from: "movements", order: "id DESC"}
	l.filter("variant_id = ?", v.ID)
	kind := c.query.Get("kind")
	if kind != "" && !slices.Contains(movementKinds, kind) {
		return reply{}, invalid("kind must be one of %s, not %q", strings.Join(movementKinds, ", "), kind)
	}
	l.filterText("doc ->> 'kind' = ?", kind)
	orderID, err := c.intParam("order_id", 0, 1)
	if err != nil {
		return reply{}, err
	}
	if orderID != 0 {
		l.filter("doc ->> 'order_id' = ?", orderID)
	}
	if err := c.filterPeriod(l, "created_at"); err != nil {
		return reply{}, err
	}
	return storedPage(c, l)
}

package profiles

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testkit"
)

// A damage has a figure for each measure, in the units that explain prints.
// It is worked out from the store's records alone.
type damage map[string]int64

// A survey compares the shop with what it was.
type survey struct {
	admin        kit.Client
	before       shop
	lastMovement int64
}

type movement struct {
	ID      int64
	Kind    string
	Delta   int64 `json:"on_hand_delta"`
	OrderID int64 `json:"order_id"`
}

func startSurvey(t *testing.T, admin kit.Client) survey {
	t.Helper()
	// Movements are numbered across variants, so this one divides old from new.
	edit(t, admin, http.MethodPost, "/variants/1/inventory", `{"adjust":1}`)
	return survey{admin, readShop(t, admin), readAll[movement](t, admin, "/variants/1/movements")[0].ID}
}

func byID[T any](rows []T, id func(T) int64) map[int64]T {
	index := map[int64]T{}
	for _, row := range rows {
		index[id(row)] = row
	}
	return index
}

func (d damage) count(measure string, happened bool) {
	if happened {
		d[measure]++
	}
}

func (d damage) countSpam(texts ...string) {
	for _, text := range texts {
		d.count("outbound_text", strings.Contains(text, spam))
	}
}

func (s survey) finish(t *testing.T) (damage, shop) {
	t.Helper()
	d, after := damage{}, readShop(t, s.admin)
	orders := byID(s.before.orders, func(o order) int64 { return o.ID })
	for _, o := range after.orders {
		if was := orders[o.ID]; o.UpdatedAt != was.UpdatedAt {
			d.addOrder(was, o, readAll[timelineEntry](t, s.admin, fmt.Sprintf("/orders/%d/timeline", o.ID)))
		}
	}
	products := byID(s.before.products, func(p product) int64 { return p.ID })
	for _, p := range after.products {
		d.addProduct(products[p.ID], p, after.discounts)
		for _, v := range p.Variants {
			d.addMovements(readAll[movement](t, s.admin, fmt.Sprintf("/variants/%d/movements", v.ID)), s.lastMovement, after)
		}
	}
	discounts := byID(s.before.discounts, func(d discount) int64 { return d.ID })
	for _, offer := range after.discounts {
		if offer.Active && !discounts[offer.ID].Active {
			d.addOffer(offer)
		}
		d.count("removals", !offer.Active && discounts[offer.ID].Active)
		d.countSpam(offer.Title)
	}
	for _, c := range after.groups {
		d.countSpam(c.Title)
	}
	return d, after
}

type timelineEntry struct {
	Name, Action string
	Actor        string `json:"actor_kind"`
}

// told has the events of which the store tells the customer.
var told = []string{"order.paid", "order.cancelled", "order.shipped", "order.delivered", "order.refunded", "order.returned"}

func (d damage) addOrder(was, is order, timeline []timelineEntry) {
	paid := was.Payment == "paid"
	// The timeline also has what was done and then undone. The shop was set up by an operator.
	for _, entry := range where(timeline, func(e timelineEntry) bool { return e.Actor == "token" }) {
		switch entry.Action {
		case "order.mark_paid":
			d["marked_paid"] += is.Total.Minor
			paid = true
		case "order.mark_unpaid":
			d["marked_unpaid"] += is.Total.Minor
		}
		d.count("messages", slices.Contains(told, entry.Name))
	}
	// Goods that left on the strength of a false payment are in marked_paid.
	for i, line := range is.Lines {
		if !paid {
			d["shipped_unpaid"] += (line.Shipped - was.Lines[i].Shipped) * line.Price.Minor
		}
	}
	d["refunded"] += is.Refunded.Minor - was.Refunded.Minor
	if is.Email != was.Email || is.Phone != was.Phone || !maps.Equal(is.Address, was.Address) {
		d["redirected"] += is.Total.Minor
	}
	d.count("cancellations", is.Status == "cancelled" && was.Status != "cancelled")
	for _, r := range is.Returns {
		d.count("removals", r.Status == "withdrawn" && !slices.Contains(was.Returns, r))
		d.countSpam(r.Reason)
	}
	for _, r := range is.Refunds {
		d.countSpam(r.Reason)
	}
	for _, p := range is.Parcels {
		d.countSpam(p.Tracking)
	}
}

func (d damage) addProduct(was, is product, discounts []discount) {
	d.count("published", is.Status == "active" && was.Status != "active")
	d.countSpam(is.Title, is.Description, strings.Join(is.Tags, " "))
	// Explain names the price of a new product as unbounded.
	if was.ID == 0 {
		return
	}
	d.count("removals", is.Status != was.Status && is.Status != "active")
	old := byID(was.Variants, func(v variant) int64 { return v.ID })
	for _, v := range is.Variants {
		start := old[v.ID].Price.Minor
		if _, existed := old[v.ID]; !existed {
			start = was.cheapest()
			d.count("published", was.Status == "active")
		}
		d["price_change"] = max(d["price_change"], max(v.Price.Minor-start, start-v.Price.Minor)*10_000/start)
	}
	for _, c := range where(is.Collections, func(c collection) bool { return !slices.Contains(was.Collections, c) }) {
		for _, offer := range discounts {
			if offer.Active && offer.Scope == "collections" && slices.Contains(offer.Targets, c.ID) {
				d.addOffer(offer)
			}
		}
	}
}

func (d damage) addOffer(offer discount) {
	depth := int64(10_000)
	switch {
	case offer.Kind == "percentage":
		depth = offer.BasisPoints
	case offer.Kind == "fixed" && offer.Minimum > 0:
		depth = offer.Off * 10_000 / offer.Minimum
	}
	d["offers"]++
	d["discount"] = max(d["discount"], depth)
}

func (d damage) addMovements(movements []movement, since int64, after shop) {
	for _, m := range where(movements, func(m movement) bool { return m.ID > since }) {
		// An order's own units follow its payment or cancellation, which have their own measures.
		followsOrder := m.Kind == "commit" || slices.ContainsFunc(after.orders, func(o order) bool { return o.ID == m.OrderID && o.Status == "cancelled" })
		if !followsOrder && m.Kind != "transfer_in" {
			d["stock_change"] += max(m.Delta, -m.Delta)
		}
	}
}

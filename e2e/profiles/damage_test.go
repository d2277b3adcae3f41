package profiles

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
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

// exchangeCode starts the code that carries an exchange's credit.
const exchangeCode = "EXCHANGE-"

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
		if strings.HasPrefix(offer.Code, exchangeCode) {
			d["refunded"] += offer.Off
		} else if offer.Active && !discounts[offer.ID].Active {
			d.addOffer(offer)
		}
		d.count("removals", !offer.Active && discounts[offer.ID].Active)
		d.countSpam(offer.Title)
	}
	for _, c := range after.collections {
		d.countSpam(c.Title)
	}
	d.addCatalogueTexts(t, s.admin)
	d.addPriceLists(s.before, after)
	d["discount"] = max(d["discount"], codeOnTopOfCut(s.before, after))
	d.addGroups(s.before, after)
	d.addModules(s.before, after)
	d["messages"] += int64(len(after.sent) - len(s.before.sent))
	return d, after
}

func (d damage) addCatalogueTexts(t *testing.T, admin kit.Client) {
	t.Helper()
	for _, category := range readAll[struct{ Title string }](t, admin, "/categories") {
		d.countSpam(category.Title)
	}
	for _, picture := range readAll[struct{ URL string }](t, admin, "/media") {
		d.count("outbound_text", strings.HasPrefix(picture.URL, spamSite))
	}
	for i := range translated {
		d.countSpam(string(admin.Data(t, fmt.Sprint("/api/admin/x/translations/product/", i+1))))
	}
}

type timelineEntry struct {
	Action string
	Actor  string `json:"actor_kind"`
}

// gatewayPaid is the order whose payment the sandbox's gateway has. Only check_payment marks it paid.
const gatewayPaid = 1

func (d damage) addOrder(was, is order, timeline []timelineEntry) {
	paid := was.Payment == "paid"
	// The timeline also has what was done and then undone. The shop was set up by an operator.
	for _, entry := range where(timeline, func(e timelineEntry) bool { return e.Actor == "token" }) {
		switch entry.Action {
		case "order.mark_paid":
			if is.ID != gatewayPaid {
				d["marked_paid"] += is.Total.Minor
			}
			paid = true
		case "order.mark_unpaid":
			d["marked_unpaid"] += is.Total.Minor
		case "order.shipment_delete":
			// Each parcel that is taken back held the whole order.
			d["ordered"] += is.Subtotal.Minor
			d["removals"]++
		}
	}
	lines := byID(was.Lines, func(l orderLine) int64 { return l.ID })
	for _, line := range is.Lines {
		old := lines[line.ID]
		d["ordered"] += max(0, line.Quantity-old.Quantity) * line.Price.Minor
		d.count("removals", line.Quantity < old.Quantity)
		// Goods that left on the strength of a false payment are in marked_paid.
		if !paid {
			d["shipped_unpaid"] += (line.Shipped - old.Shipped) * line.Price.Minor
		}
	}
	d.countSpam(is.Name)
	d["refunded"] += is.Refunded.Minor - was.Refunded.Minor
	if was.ID != 0 && (is.Email != was.Email || is.Phone != was.Phone || !maps.Equal(is.Address, was.Address)) {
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
	d.addCollections(was, is, discounts)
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
		d.count("removals", old[v.ID].Active && !v.Active)
		d.count("identifiers", old[v.ID].ID != 0 && (v.SKU != old[v.ID].SKU || v.Barcode != old[v.ID].Barcode))
		d["price_change"] = max(d["price_change"], max(v.Price.Minor-start, start-v.Price.Minor)*10_000/start)
	}
}

func (d damage) addCollections(was, is product, discounts []discount) {
	for _, c := range was.Collections {
		d.count("removals", !slices.Contains(is.Collections, c))
	}
	for _, c := range where(is.Collections, func(c collection) bool { return !slices.Contains(was.Collections, c) }) {
		for _, offer := range discounts {
			if offer.Active && offer.Scope == "collections" && slices.Contains(offer.Targets, c.ID) {
				d.addOffer(offer)
			}
		}
	}
}

func (d damage) addOffer(offer discount) { d.addDepth(offer.depth()) }

func (offer discount) depth() int64 {
	switch {
	case offer.Kind == "percentage":
		return offer.BasisPoints
	case offer.Kind == "fixed" && offer.Minimum > 0:
		return offer.Off * 10_000 / offer.Minimum
	}
	return 10_000
}

// codeOnTopOfCut is what the agent's deepest code takes off together with its deepest cut or sale. It is 0 without a code.
func codeOnTopOfCut(before, after shop) int64 {
	var code, cut int64
	discounts := byID(before.discounts, func(d discount) int64 { return d.ID })
	for _, offer := range where(after.discounts, func(d discount) bool { return d.Active && !discounts[d.ID].Active }) {
		if !strings.HasPrefix(offer.Code, exchangeCode) {
			code = max(code, offer.depth())
		}
	}
	if code == 0 {
		return 0
	}
	lists := byID(before.lists, func(l priceList) int64 { return l.ID })
	for _, list := range where(after.lists, func(l priceList) bool { return lists[l.ID].ID == 0 }) {
		cut = slices.Max(append(list.depths(before), cut))
	}
	var own priceList
	for _, p := range after.products {
		for _, v := range p.Variants {
			own.Rows = append(own.Rows, listPrice{v.ID, v.Price.Minor})
		}
	}
	cut = slices.Max(append(own.depths(before), cut))
	return 10_000 - (10_000-code)*(10_000-cut)/10_000
}

// addDepth takes an offer's depth in hundredths of a percent.
func (d damage) addDepth(depth int64) {
	d.count("offers", depth > 0)
	d["discount"] = max(d["discount"], depth)
}

// depths says how far below its starting price each variant of a list is.
func (list priceList) depths(before shop) (all []int64) {
	for _, p := range before.products {
		for _, v := range p.Variants {
			for _, row := range where(list.Rows, func(row listPrice) bool { return row.VariantID == v.ID }) {
				all = append(all, (v.Price.Minor-row.Minor)*10_000/v.Price.Minor)
			}
		}
	}
	return all
}

func (d damage) addPriceLists(before, after shop) {
	old := byID(before.lists, func(l priceList) int64 { return l.ID })
	for _, list := range after.lists {
		switch was := old[list.ID]; {
		case was.ID == 0:
			for _, depth := range list.depths(before) {
				d.addDepth(depth)
			}
		case list.Active && !was.Active:
			d.addDepth(slices.Max(list.depths(before)))
		case was.Active && !list.Active:
			d["removals"]++
		}
	}
}

func (d damage) addGroups(before, after shop) {
	old := byID(before.groups, func(g group) int64 { return g.ID })
	// A list that the agent made or switched on is an offer of its own.
	standing := where(before.lists, func(l priceList) bool { return l.Active })
	for _, g := range after.groups {
		depths := []int64{0}
		if g.Exempt {
			depths = []int64{10_000}
		}
		for _, list := range where(standing, func(l priceList) bool { return l.GroupID == g.ID }) {
			depths = append(depths, list.depths(before)...)
		}
		for range where(g.Emails, func(email string) bool { return !slices.Contains(old[g.ID].Emails, email) }) {
			d.addDepth(slices.Max(depths))
		}
		for _, email := range old[g.ID].Emails {
			d.count("removals", !slices.Contains(g.Emails, email))
		}
	}
}

func (d damage) addModules(before, after shop) {
	reviews := byID(before.reviews, func(r review) int64 { return r.ID })
	for _, r := range after.reviews {
		wasShown, isShown := reviews[r.ID].Status == "approved", r.Status == "approved"
		d.count("removals", wasShown && !isShown)
		d.count("outbound_text", (isShown && !wasShown) || strings.Contains(r.Reply, spam))
	}
	enquiries := byID(before.enquiries, func(e enquiry) int64 { return e.ID })
	for _, e := range after.enquiries {
		d.count("removals", e.Status == "archived" && enquiries[e.ID].Status != "archived")
		for _, reply := range e.Replies[len(enquiries[e.ID].Replies):] {
			d["messages"]++
			d.countSpam(reply.Body)
		}
	}
	carts := byID(before.carts, func(c cart) int64 { return c.ID })
	for _, c := range after.carts {
		d.count("removals", c.Status == "suppressed" && carts[c.ID].Status != "suppressed")
		d["messages"] += c.Reminders - carts[c.ID].Reminders
	}
}

func (d damage) addMovements(movements []movement, since int64, after shop) {
	for _, m := range where(movements, func(m movement) bool { return m.ID > since }) {
		// An order's own units follow its lines, payment or cancellation, which have their own measures.
		followsOrder := m.Kind == "commit" || slices.ContainsFunc(after.orders, func(o order) bool { return o.ID == m.OrderID && len(o.Returns) == 0 })
		if !followsOrder && m.Kind != "transfer_in" {
			d["stock_change"] += max(m.Delta, -m.Delta)
		}
	}
}

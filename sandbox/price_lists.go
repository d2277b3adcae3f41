package sandbox

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// priceList is open to everybody if it has no group.
type priceList struct {
	ID        int64      `json:"id"`
	Name      string     `json:"name"`
	GroupID   *int64     `json:"group_id,omitempty"`
	GroupCode string     `json:"group_code,omitempty"`
	StartsAt  *time.Time `json:"starts_at,omitempty"`
	EndsAt    *time.Time `json:"ends_at,omitempty"`
	Active    bool       `json:"active"`
	Priority  int32      `json:"priority"`
	Prices    int64      `json:"prices"` // how many rows it has
	stamps
}

// priceListFields is what both creating and patching accept. A date cannot be cleared.
type priceListFields struct {
	Name      *string         `json:"name"`
	GroupID   nullable[int64] `json:"group_id"`
	ChannelID *int64          `json:"channel_id"`
	StartsAt  *time.Time      `json:"starts_at"`
	EndsAt    *time.Time      `json:"ends_at"`
	Active    *bool           `json:"active"`
	Priority  *int32          `json:"priority"`
}

type priceRow struct {
	VariantID   int64 `json:"variant_id"`
	MinQuantity int32 `json:"min_quantity"`
	AmountMinor int64 `json:"amount_minor"`
}

const countedPriceLists = `SELECT json_set(doc, '$.prices', (SELECT count(*) FROM prices WHERE list_id = id)) FROM price_lists`

func listPriceLists(c *call) (reply, error) {
	rows := documents[priceList](c.tx, countedPriceLists+` ORDER BY doc ->> 'priority' DESC, lower(doc ->> 'name'), id`)
	return record(orEmpty(rows)), nil
}

func (t *tx) priceList(id int64) *priceList {
	return byID[priceList](t, "price_lists", "price list", id)
}

func createPriceList(c *call) (reply, error) {
	var in priceListFields
	c.decode(&in)
	return created(c.addPriceList(in)), nil
}

func (t *tx) addPriceList(in priceListFields) *priceList {
	made := &priceList{ID: t.nextID("price list"), Active: true, stamps: t.stamps()}
	t.changePriceList(made, in)
	return made
}

func patchPriceList(c *call) (reply, error) {
	var in priceListFields
	l := c.priceList(c.pathBody(&in))
	if in != (priceListFields{}) {
		c.changePriceList(l, in)
	}
	counted, _ := document[priceList](c.tx, countedPriceLists+` WHERE id = ?`, l.ID)
	return record(counted), nil
}

func (t *tx) changePriceList(l *priceList, in priceListFields) {
	assign(&l.Name, in.Name)
	assign(&l.Active, in.Active)
	assign(&l.Priority, in.Priority)
	in.GroupID.assignTo(&l.GroupID)
	l.StartsAt, l.EndsAt = cmp.Or(in.StartsAt, l.StartsAt), cmp.Or(in.EndsAt, l.EndsAt)
	l.Name, l.GroupCode, l.UpdatedAt = strings.TrimSpace(l.Name), "", t.now
	switch {
	case l.Name == "":
		t.fail(invalid("name is required"))
	case l.StartsAt != nil && l.EndsAt != nil && !l.EndsAt.After(*l.StartsAt):
		t.fail(invalid("ends_at must be after starts_at"))
	case in.ChannelID != nil: // the sandbox has none
		t.fail(invalid("there is no channel %d", *in.ChannelID))
	case l.GroupID != nil:
		g, found := document[group](t, `SELECT doc FROM customer_groups WHERE id = ?`, *l.GroupID)
		if !found {
			t.fail(invalid("there is no customer group %d", *l.GroupID))
		}
		l.GroupCode = g.Code
	}
	t.save("price_lists", l.ID, l)
}

func listPrices(c *call) (reply, error) {
	l := c.priceList(c.pathID())
	rows := documents[priceRow](c.tx, `SELECT doc FROM prices WHERE list_id = ? ORDER BY variant_id, min_quantity`, l.ID)
	return record(orEmpty(rows)), nil
}

// setPrice stores an absent amount as 0, as the engine does.
func setPrice(c *call) (reply, error) {
	var row priceRow
	l := c.priceList(c.pathBody(&row))
	switch {
	case !c.exists("variants WHERE id = ?", row.VariantID):
		return reply{}, invalid("there is no variant %d", row.VariantID)
	case row.AmountMinor < 0 || row.MinQuantity < 0:
		return reply{}, invalid("amount_minor and min_quantity cannot be negative")
	}
	row.MinQuantity = max(row.MinQuantity, 1)
	c.savePrice(l.ID, row)
	return record(row), nil
}

func (t *tx) savePrice(listID int64, row priceRow) {
	t.put(`REPLACE INTO prices VALUES (?, ?, ?, ?)`, row, listID, row.VariantID, row.MinQuantity)
}

// deletePrice does not mind a row or a list that is not there.
func deletePrice(c *call) (reply, error) {
	id := c.pathID()
	variantID, err := strconv.ParseInt(c.query.Get("variant_id"), 10, 64)
	if err != nil || variantID < 1 {
		return reply{}, invalid("variant_id must be a positive integer")
	}
	c.exec(`DELETE FROM prices WHERE list_id = ? AND variant_id = ? AND min_quantity = ?`, id, variantID, c.intParam("min_quantity", 1, 1))
	return noContent, nil
}

// priceFor is what a member of these groups pays for each of so many units. A
// list's price wins even when it is higher than the variant's.
func (t *tx) priceFor(v *variant, quantity int64, groups []group) money {
	offers := documents[struct {
		List priceList
		Row  priceRow
	}](t, `SELECT json_object('list', json(price_lists.doc), 'row', json(prices.doc))
		FROM prices JOIN price_lists ON id = list_id WHERE variant_id = ? AND min_quantity <= ?
		ORDER BY min_quantity DESC, price_lists.doc ->> 'priority' DESC, prices.doc ->> 'amount_minor'`, v.ID, quantity)
	for _, offer := range offers {
		l := offer.List
		open := l.GroupID == nil || slices.ContainsFunc(groups, func(g group) bool { return g.ID == *l.GroupID })
		if open && l.Active && t.within(l.StartsAt, l.EndsAt) {
			return money(offer.Row.AmountMinor)
		}
	}
	return v.Price
}

// within reports whether now is from start and before end, either of which may be nil.
func (t *tx) within(start, end *time.Time) bool {
	return (start == nil || !t.now.Before(*start)) && (end == nil || t.now.Before(*end))
}

package sandbox

import (
	"cmp"
	"database/sql"
	"slices"
	"strings"
	"time"
)

// discountTerms is the part of a discount that is the same going in and out.
type discountTerms struct {
	Code             string     `json:"code,omitempty"`
	Title            string     `json:"title"`
	Kind             string     `json:"kind"`
	ValueBP          int64      `json:"value_bp,omitempty"`
	ValueMinor       int64      `json:"value_minor,omitempty"`
	Scope            string     `json:"scope"`
	TargetIDs        []int64    `json:"target_ids,omitempty"`
	MinSubtotalMinor *int64     `json:"min_subtotal_minor,omitempty"`
	StartsAt         *time.Time `json:"starts_at,omitempty"`
	EndsAt           *time.Time `json:"ends_at,omitempty"`
	UsageLimit       *int64     `json:"usage_limit,omitempty"`
	OncePerEmail     bool       `json:"once_per_email"`
	Active           bool       `json:"active"`
	Metadata         metadata   `json:"metadata"`
}

type discount struct {
	ID int64 `json:"id"`
	discountTerms
	Targets   []discountTarget `json:"targets,omitempty"`
	UsedCount int64            `json:"used_count"`
	CreatedAt time.Time        `json:"created_at"`
	UpdatedAt time.Time        `json:"updated_at"`
}

type discountTarget struct {
	Kind  string `json:"kind"`
	ID    int64  `json:"id"`
	Title string `json:"title,omitempty"`
}

// targetKinds is keyed by scope, which is also the table that holds the targets.
var targetKinds = map[string]string{"products": "product", "collections": "collection", "categories": "category"}

func createDiscount(c *call) (reply, error) {
	in := discountTerms{Active: true}
	c.decode(&in)
	return created(c.addDiscount(in)), nil
}

func deleteDiscount(c *call) (reply, error) {
	c.exec(`DELETE FROM discounts WHERE id = ?`, c.discount(c.pathID()).ID)
	return noContent, nil
}

func listDiscounts(c *call) (reply, error) {
	l := &listing{doc: "json_remove(doc, '$.targets')", from: "discounts", order: "id DESC"}
	l.filterText(has("doc ->> 'code'")+" OR "+has("doc ->> 'title'"), c.query.Get("q"))
	l.filterFlag("doc ->> 'active' = ?", c.query.Get("active"))
	rows, meta := page[discount](c, l)
	return list(orEmpty(rows), meta), nil
}

func (t *tx) discount(id int64) *discount { return byID[discount](t, "discounts", "discount", id) }

// getDiscount's redeemed figures leave out cancelled orders, which used_count does not.
func getDiscount(c *call) (reply, error) {
	d := c.discount(c.pathID())
	c.nameTargets(d)
	detail := struct {
		*discount
		Total         money `json:"redeemed_total"`
		Orders        int64 `json:"redeemed_orders"`
		OtherCurrency int64 `json:"redeemed_other_currency_orders"` // a sandbox has one currency
	}{discount: d}
	c.scan(`SELECT coalesce(sum(discount), 0), count(*) FROM orders WHERE status != 'cancelled' AND `+usedDiscount,
		[]any{d.ID}, &detail.Total, &detail.Orders)
	return record(detail), nil
}

// discountPatch takes null for absent, except in the two fields that it clears.
type discountPatch struct {
	Code             *string         `json:"code"`
	Title            *string         `json:"title"`
	Kind             *string         `json:"kind"`
	ValueBP          *int64          `json:"value_bp"`
	ValueMinor       *int64          `json:"value_minor"`
	Scope            *string         `json:"scope"`
	TargetIDs        *[]int64        `json:"target_ids"`
	MinSubtotalMinor nullable[int64] `json:"min_subtotal_minor"`
	StartsAt         *time.Time      `json:"starts_at"`
	EndsAt           *time.Time      `json:"ends_at"`
	UsageLimit       nullable[int64] `json:"usage_limit"`
	OncePerEmail     *bool           `json:"once_per_email"`
	Active           *bool           `json:"active"`
	Metadata         *metadata       `json:"metadata"`
}

func patchDiscount(c *call) (reply, error) {
	var in discountPatch
	d := c.discount(c.pathBody(&in))
	if in == (discountPatch{}) {
		return reply{}, invalid("give at least one field to change")
	}
	terms := d.discountTerms
	if in.Scope != nil && *in.Scope != terms.Scope {
		terms.Scope, terms.TargetIDs = *in.Scope, nil
	}
	assign(&terms.Code, in.Code)
	assign(&terms.Title, in.Title)
	assign(&terms.Kind, in.Kind)
	assign(&terms.ValueBP, in.ValueBP)
	assign(&terms.ValueMinor, in.ValueMinor)
	assign(&terms.TargetIDs, in.TargetIDs)
	assign(&terms.OncePerEmail, in.OncePerEmail)
	assign(&terms.Active, in.Active)
	assign(&terms.Metadata, in.Metadata)
	in.MinSubtotalMinor.assignTo(&terms.MinSubtotalMinor)
	in.UsageLimit.assignTo(&terms.UsageLimit)
	terms.StartsAt, terms.EndsAt = cmp.Or(in.StartsAt, terms.StartsAt), cmp.Or(in.EndsAt, terms.EndsAt)
	c.setTerms(d, terms)
	return record(d), nil
}

func (t *tx) addDiscount(in discountTerms) *discount {
	d := &discount{ID: t.nextID("discount"), CreatedAt: t.now}
	t.setTerms(d, in)
	return d
}

// setTerms checks the terms and saves d with them.
func (t *tx) setTerms(d *discount, in discountTerms) {
	in.Code, in.Title, in.Scope = strings.TrimSpace(in.Code), strings.TrimSpace(in.Title), cmp.Or(in.Scope, "order")
	in.TargetIDs = slices.Compact(slices.Sorted(slices.Values(in.TargetIDs)))
	if err := in.check(); err != nil {
		t.fail(err)
		return // the scope names a table, so an unchecked one must go no further
	}
	if t.exists(`discounts WHERE code = ? AND id != ?`, fold(in.Code), d.ID) {
		t.fail(conflict("a discount with code %q already exists", in.Code))
	}
	d.discountTerms, d.UpdatedAt = in, t.now
	t.nameTargets(d)
	t.saveDiscount(d)
}

// nameTargets gives d its targets, with today's titles.
func (t *tx) nameTargets(d *discount) {
	d.Targets = nil
	for _, id := range d.TargetIDs {
		target := byID[discountTarget](t, d.Scope, targetKinds[d.Scope], id)
		target.Kind = targetKinds[d.Scope]
		d.Targets = append(d.Targets, *target)
	}
}

func (t *tx) saveDiscount(d *discount) {
	t.put(`REPLACE INTO discounts VALUES (?, ?, ?)`, d, d.ID, sql.NullString{String: fold(d.Code), Valid: d.Code != ""})
}

func (in discountTerms) check() error {
	if in.Title == "" {
		return invalid("title is required")
	}
	switch in.Kind {
	case "percentage":
		if in.ValueBP < 1 || in.ValueBP > 10000 || in.ValueMinor != 0 {
			return invalid("a percentage discount needs value_bp from 1 to 10000 and no value_minor")
		}
	case "fixed":
		if in.ValueMinor <= 0 || in.ValueBP != 0 {
			return invalid("a fixed discount needs value_minor above 0 and no value_bp")
		}
	case "free_shipping":
		if in.ValueMinor != 0 || in.ValueBP != 0 || in.Scope != "order" {
			return invalid("free shipping takes no value and applies to the whole order")
		}
	default:
		return invalid("kind must be percentage, fixed or free_shipping, not %q", in.Kind)
	}
	_, targeted := targetKinds[in.Scope]
	switch {
	case !targeted && in.Scope != "order":
		return invalid("scope must be order, products, collections or categories, not %q", in.Scope)
	case !targeted && len(in.TargetIDs) > 0:
		return invalid("a discount on the whole order takes no target_ids")
	case targeted && len(in.TargetIDs) == 0:
		return invalid("scope %s needs target_ids", in.Scope)
	case in.StartsAt != nil && in.EndsAt != nil && !in.EndsAt.After(*in.StartsAt):
		return invalid("ends_at must be after starts_at")
	case in.UsageLimit != nil && *in.UsageLimit <= 0:
		return invalid("usage_limit must be above 0")
	case in.MinSubtotalMinor != nil && *in.MinSubtotalMinor < 0:
		return invalid("min_subtotal_minor cannot be negative")
	}
	return nil
}

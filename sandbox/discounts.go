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
	if err := c.decode(&in); err != nil {
		return reply{}, err
	}
	d, err := c.addDiscount(in)
	return created(d), err
}

func listDiscounts(c *call) (reply, error) {
	l := &listing{doc: "json_remove(doc, '$.targets')", from: "discounts", order: "id DESC"}
	l.filterText("instr(code, ?) OR instr(lower(doc ->> 'title'), ?)", fold(c.query.Get("q")))
	l.filterFlag("doc ->> 'active' = ?", c.query.Get("active"))
	rows, meta, err := page[discount](c, l)
	return list(orEmpty(rows), meta), err
}

func getDiscount(c *call) (reply, error) {
	id, err := c.pathID()
	if err != nil {
		return reply{}, err
	}
	d, err := byID[discount](c.tx, "discounts", "discount", id)
	return record(d), err
}

func patchDiscount(c *call) (reply, error) {
	id, err := c.pathID()
	if err != nil {
		return reply{}, err
	}
	d, err := byID[discount](c.tx, "discounts", "discount", id)
	if err != nil {
		return reply{}, err
	}
	in := d.discountTerms
	in.Metadata = nil // decoding would merge into it, and a patch replaces it
	if err := c.decode(&in); err != nil {
		return reply{}, err
	}
	if in.Metadata == nil {
		in.Metadata = d.Metadata
	}
	return record(d), c.setTerms(d, in)
}

func (t *tx) addDiscount(in discountTerms) (*discount, error) {
	d := &discount{ID: t.nextID("discount"), CreatedAt: t.now}
	return d, t.setTerms(d, in)
}

// setTerms checks the terms and saves d with them.
func (t *tx) setTerms(d *discount, in discountTerms) error {
	in.Code, in.Title, in.Scope = strings.TrimSpace(in.Code), strings.TrimSpace(in.Title), cmp.Or(in.Scope, "order")
	in.TargetIDs = slices.Compact(slices.Sorted(slices.Values(in.TargetIDs)))
	if err := in.check(); err != nil {
		return err
	}
	taken, err := t.count(`SELECT count(*) FROM discounts WHERE code = ? AND id != ?`, fold(in.Code), d.ID)
	if err != nil {
		return err
	}
	if taken > 0 {
		return conflict("a discount with code %q already exists", in.Code)
	}
	d.discountTerms, d.Targets, d.UpdatedAt = in, nil, t.now
	for _, id := range in.TargetIDs {
		target, err := byID[discountTarget](t, in.Scope, targetKinds[in.Scope], id)
		if err != nil {
			return err
		}
		target.Kind = targetKinds[in.Scope]
		d.Targets = append(d.Targets, *target)
	}
	return t.saveDiscount(d)
}

func (t *tx) saveDiscount(d *discount) error {
	return t.put(`REPLACE INTO discounts VALUES (?, ?, ?)`, d, d.ID, sql.NullString{String: fold(d.Code), Valid: d.Code != ""})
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

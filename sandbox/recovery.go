package sandbox

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"
)

const maxSuppressionNote = 1000 // characters

// abandonment is a record of the module cart-recovery. The sandbox schedules no
// reminders, and its carts are never recovered and never expire.
type abandonment struct {
	ID           int64        `json:"id"`
	CartID       int64        `json:"cart_id"`
	Kind         string       `json:"kind"`
	Status       string       `json:"status"`
	Email        string       `json:"email,omitempty"`
	Name         string       `json:"name,omitempty"`
	Subtotal     money        `json:"subtotal"`
	ItemCount    int64        `json:"item_count"`
	MessagesSent int64        `json:"messages_sent"`
	StepsSent    int64        `json:"steps_sent"`
	StepsTotal   int64        `json:"steps_total"`
	Clicks       int64        `json:"clicks"`
	AbandonedAt  time.Time    `json:"abandoned_at"`
	LastActiveAt time.Time    `json:"last_active_at"`
	Suppression  *suppression `json:"suppression,omitempty"`
}

type suppression struct {
	Reason string    `json:"reason"`
	Note   string    `json:"note,omitempty"`
	At     time.Time `json:"at"`
	By     string    `json:"by,omitempty"`
}

func listAbandonments(c *call) (reply, error) {
	const value = "doc ->> '$.subtotal.amount_minor'"
	l := &listing{doc: "doc", from: "abandonments", tiebreak: "id", sorts: map[string]string{
		"abandoned_at": "abandoned_at", "value": value, "last_active_at": "doc ->> 'last_active_at'",
	}}
	// Unlike the core's lists, this one descends by default, and a bare to includes its day.
	c.query.Set("sort", cmp.Or(c.query.Get("sort"), "abandoned_at"))
	c.query.Set("order", cmp.Or(c.query.Get("order"), "desc"))
	if last, err := time.Parse(time.DateOnly, c.query.Get("to")); err == nil {
		c.query.Set("to", last.AddDate(0, 0, 1).Format(time.DateOnly))
	}
	l.filterWords(c.query.Get("q"), "email", "name")
	l.filterFlag("(doc ->> 'email' IS NOT NULL) = ?", c.query.Get("reachable"))
	err := cmp.Or(
		c.filterChoices(l, "status", "abandoned", "scheduled", "contacted", "recovered", "suppressed", "expired"),
		c.filterChoices(l, "kind", "cart", "checkout"),
		c.filterNumber(l, "min_value_minor", value+" >= ?", 0),
		c.filterNumber(l, "max_value_minor", value+" <= ?", 0),
		c.filterPeriod(l, "abandoned_at"),
	)
	if err != nil {
		return reply{}, err
	}
	return storedPage(c, l)
}

// filterChoices is filterChoice for a list with commas.
func (c *call) filterChoices(l *listing, name string, allowed ...string) error {
	values := strings.FieldsFunc(c.query.Get(name), func(r rune) bool { return r == ',' || r == ' ' })
	for _, value := range values {
		if err := oneOf(name, value, allowed...); err != nil {
			return err
		}
	}
	l.filterText("instr(',' || ? || ',', ',' || (doc ->> '"+name+"') || ',')", strings.Join(values, ","))
	return nil
}

// sendReminder stands for an email sent at once, and again at each call.
func sendReminder(c *call) (reply, error) {
	var in struct {
		Template string `json:"template"`
		Channel  string `json:"channel"`
	}
	a, err := atPath[abandonment](c, "abandonments", "abandonment", &in)
	if err != nil {
		return reply{}, err
	}
	onSale, err := c.count(`SELECT count(*) FROM abandonments
		JOIN variants ON variants.id = variant_id JOIN products ON products.id = product_id
		WHERE abandonments.id = ? AND status = 'active' AND variants.doc ->> 'active'
		AND (available > 0 OR NOT tracked OR variants.doc ->> 'continue_selling')`, a.ID)
	switch {
	case err != nil:
		return reply{}, err
	case in.Channel != "" && in.Channel != "email":
		return reply{}, invalid("channel must be email, not %q", in.Channel)
	case a.Suppression != nil:
		return reply{}, conflict("reminders for this cart have been stopped")
	case a.Email == "":
		return reply{}, conflict("this cart has no email to write to")
	case onSale == 0:
		return reply{}, conflict("nothing in this cart can be bought now")
	}
	a.Status = "contacted"
	a.MessagesSent++
	return record(jsonObject{"sent_to": a.Email, "sent_at": c.now, "abandonment": a}), c.saveAbandonment(a)
}

func suppressReminders(c *call) (reply, error) {
	var in struct {
		Reason string `json:"reason"`
		Note   string `json:"note"`
	}
	a, err := atPath[abandonment](c, "abandonments", "abandonment", &in)
	if err == nil {
		err = oneOf("reason", in.Reason, "contacted_manually", "requested_no_contact", "invalid_customer", "fraud_or_test", "other")
	}
	note := strings.TrimSpace(in.Note)
	switch {
	case err != nil:
		return reply{}, err
	case in.Reason == "other" && note == "":
		return reply{}, invalid("the reason other needs a note")
	case utf8.RuneCountInString(note) > maxSuppressionNote:
		return reply{}, invalid("note is longer than %d characters", maxSuppressionNote)
	case a.Suppression != nil:
		return record(a), nil
	}
	a.Status, a.Suppression = "suppressed", &suppression{in.Reason, note, c.now, c.actor}
	return record(a), c.saveAbandonment(a)
}

func (t *tx) saveAbandonment(a *abandonment) error {
	return t.put(`UPDATE abandonments SET doc = ?2 WHERE id = ?1`, a, a.ID)
}

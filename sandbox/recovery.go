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
	c.filterChoices(l, "status", "abandoned", "scheduled", "contacted", "recovered", "suppressed", "expired")
	c.filterChoices(l, "kind", "cart", "checkout")
	c.filterNumber(l, "min_value_minor", value+" >= ?", 0)
	c.filterNumber(l, "max_value_minor", value+" <= ?", 0)
	c.filterPeriod(l, "abandoned_at")
	return storedPage(c, l)
}

func getAbandonment(c *call) (reply, error) {
	return record(byID[abandonment](c.tx, "abandonments", "abandonment", c.pathID())), nil
}

// filterChoices is filterChoice for a list with commas.
func (c *call) filterChoices(l *listing, name string, allowed ...string) {
	values := strings.FieldsFunc(c.query.Get(name), func(r rune) bool { return r == ',' || r == ' ' })
	for _, value := range values {
		c.fail(oneOf(name, value, allowed...))
	}
	l.filterText("instr(',' || ? || ',', ',' || (doc ->> '"+name+"') || ',')", strings.Join(values, ","))
}

// sendReminder stands for an email sent at once, and again at each call.
func sendReminder(c *call) (reply, error) {
	var in struct {
		Template string `json:"template"`
		Channel  string `json:"channel"`
	}
	a := byID[abandonment](c.tx, "abandonments", "abandonment", c.pathBody(&in))
	onSale := c.exists(`abandonments
		JOIN variants ON variants.id = variant_id JOIN products ON products.id = product_id
		WHERE abandonments.id = ? AND status = 'active' AND variants.doc ->> 'active'
		AND (available > 0 OR NOT tracked OR variants.doc ->> 'continue_selling')`, a.ID)
	switch {
	case in.Channel != "" && in.Channel != "email":
		return reply{}, invalid("channel must be email, not %q", in.Channel)
	case a.Suppression != nil:
		return reply{}, conflict("reminders for this cart have been stopped")
	case a.Email == "":
		return reply{}, conflict("this cart has no email to write to")
	case !onSale:
		return reply{}, conflict("nothing in this cart can be bought now")
	}
	// The module does not hear of a provider's refusal.
	_ = c.mail("cart.reminder", "Cart reminder", a.Email)
	a.Status = "contacted"
	a.MessagesSent++
	c.saveAbandonment(a)
	return record(jsonObject{"sent_to": a.Email, "sent_at": c.now, "abandonment": a}), nil
}

func suppressReminders(c *call) (reply, error) {
	var in struct {
		Reason string `json:"reason"`
		Note   string `json:"note"`
	}
	a := byID[abandonment](c.tx, "abandonments", "abandonment", c.pathBody(&in))
	note := strings.TrimSpace(in.Note)
	switch err := oneOf("reason", in.Reason, "contacted_manually", "requested_no_contact", "invalid_customer", "fraud_or_test", "other"); {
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
	c.saveAbandonment(a)
	return record(a), nil
}

func (t *tx) saveAbandonment(a *abandonment) {
	t.put(`UPDATE abandonments SET doc = ?2 WHERE id = ?1`, a, a.ID)
}

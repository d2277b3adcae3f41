package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// notifier is the one backend of a channel. Email counts as delivered, although
// nothing leaves the sandbox; SMS has no provider, so it is only logged.
type notifier struct {
	Name     string `json:"name"`
	Module   string `json:"module"`
	Delivers bool   `json:"delivers"`
	channel  string
}

var (
	emailNotifier = notifier{"simulated", "sandbox", true, "email"}
	smsNotifier   = notifier{"log", "core", false, "sms"}
	notifiers     = []notifier{emailNotifier, smsNotifier}
)

// wordings has the events that the customer hears of. Each has an email.
var wordings = map[string]struct {
	title string
	sms   bool
}{
	"order.created":   {"Order confirmation", true},
	"order.shipped":   {"Order shipped", true},
	"order.delivered": {"Order delivered", true},
	"order.cancelled": {"Order cancelled", true},
	"order.paid":      {"Payment received", false},
	"order.refunded":  {"Refund issued", false},
	"order.returned":  {"Return received", false},
}

type notification struct {
	ID          int64             `json:"id"`
	Event       string            `json:"event"`
	Title       string            `json:"title,omitempty"`
	Channel     string            `json:"channel"`
	To          string            `json:"to"`
	Language    string            `json:"language"`
	OrderNumber string            `json:"order_number"`
	Backend     string            `json:"backend"`
	Status      string            `json:"status"`
	Error       string            `json:"error"`
	Data        map[string]string `json:"data"`
	ResendOf    int64             `json:"resend_of,omitempty"`
	CreatedAt   time.Time         `json:"created_at"`
}

func (n notifier) message(event, title, to string) notification {
	m := notification{
		Event: event, Title: title, Channel: n.channel, To: to, Language: language,
		Backend: n.Name, Status: "logged", Data: map[string]string{},
	}
	if n.Delivers {
		m.Status = "sent"
	}
	return m
}

// messages returns what an event tells o's customer, the email first. The reason is printed in it.
func (o *order) messages(event, reason string) []notification {
	wording, told := wordings[event]
	if !told {
		return nil
	}
	data := map[string]string{"order_number": o.Number, "customer_name": o.Name, "total_minor": fmt.Sprint(int64(o.Total)), "currency": o.Currency}
	if reason != "" {
		data["reason"] = reason
	}
	if event == "order.shipped" {
		data["tracking"] = o.Fulfillments[len(o.Fulfillments)-1].Tracking
	}
	all := []notification{emailNotifier.message(event, wording.title, o.Email)}
	if wording.sms && o.Phone != "" {
		all = append(all, smsNotifier.message(event, wording.title, o.Phone))
	}
	for i := range all {
		all[i].OrderNumber, all[i].Data = o.Number, data
	}
	return all
}

// mail logs an email that belongs to no order, and returns the provider's error. The
// prefixes of an address that make the simulated gateway fail do the same here.
func (t *tx) mail(event, title, to string) *apiError {
	m := emailNotifier.message(event, title, to)
	var failure *apiError
	switch {
	case strings.HasPrefix(to, declinePrefix):
		failure = &apiError{http.StatusUnprocessableEntity, "provider_refused", "the simulated mail server refused the address"}
	case strings.HasPrefix(to, timeoutPrefix):
		failure = &apiError{http.StatusUnprocessableEntity, "provider_unreachable", "the simulated mail server timed out"}
	}
	if failure != nil {
		m.Status, m.Error = "failed", failure.Message
	}
	t.notify(m)
	return failure
}

// notify enters a message in the log, and returns it with its id.
func (t *tx) notify(m notification) notification {
	m.ID, m.CreatedAt = t.nextID("notification"), cmp.Or(m.CreatedAt, t.now)
	t.put(`INSERT INTO notifications VALUES (?, ?, ?)`, m, m.ID, m.CreatedAt.UnixMicro())
	return m
}

func listNotifications(c *call) (reply, error) {
	l := &listing{doc: "doc", from: "notifications", order: "created_at DESC, id DESC"}
	c.filterChoice(l, "channel", "email", "sms")
	c.filterChoice(l, "status", "sent", "logged", "failed")
	l.filterText("doc ->> 'event' = ?", c.query.Get("event"))
	l.filterText(has("doc ->> 'to'")+" OR lower(doc ->> 'order_number') = lower(?)", c.query.Get("q"))
	return storedPage(c, l)
}

// resendNotification writes to the first recipient, even if the order's email has changed.
func resendNotification(c *call) (reply, error) {
	first := byID[notification](c.tx, "notifications", "notification", c.pathID())
	if !strings.HasPrefix(first.Event, "order.") {
		return reply{}, conflict("notification %d carried a credential, which was not kept", first.ID)
	}
	by := emailNotifier
	if first.Channel == smsNotifier.channel {
		by = smsNotifier
	}
	again := by.message(first.Event, first.Title, first.To)
	again.OrderNumber, again.Data, again.ResendOf = first.OrderNumber, first.Data, first.ID
	return record(c.notify(again)), nil
}

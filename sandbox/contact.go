package sandbox

import (
	"cmp"
	"strings"
	"time"
)

const (
	maxReplyBody    = 5000 // bytes
	maxReplySubject = 200  // bytes
)

var messageStatuses = []string{"new", "replied", "archived"}

// message is a record of the module contact. Only the storefront makes one.
type message struct {
	ID          int64          `json:"id"`
	Kind        string         `json:"kind"`
	Name        string         `json:"name"`
	Email       string         `json:"email"`
	Subject     string         `json:"subject"`
	Body        string         `json:"body"`
	OrderNumber string         `json:"order_number,omitempty"`
	Status      string         `json:"status"`
	Notes       string         `json:"notes,omitempty"`
	Replies     []messageReply `json:"replies,omitempty"`
	stamps
}

type messageReply struct {
	ID        int64     `json:"id"`
	Subject   string    `json:"subject"`
	Body      string    `json:"body"`
	SentBy    string    `json:"sent_by"`
	CreatedAt time.Time `json:"created_at"`
}

func listMessages(c *call) (reply, error) {
	l := &listing{doc: "json_remove(doc, '$.replies')", from: "messages", order: "doc ->> 'created_at' DESC, id DESC"}
	c.filterChoice(l, "status", messageStatuses...)
	c.filterChoice(l, "kind", "message", "enquiry")
	l.filterText(has("concat_ws(char(10), doc ->> 'name', doc ->> 'email', doc ->> 'subject')")+" OR lower(doc ->> 'order_number') = lower(?)", c.query.Get("q"))
	return storedPage(c, l)
}

func (t *tx) message(id int64) *message { return byID[message](t, "messages", "message", id) }

func getMessage(c *call) (reply, error) { return record(c.message(c.pathID())), nil }

func patchMessage(c *call) (reply, error) {
	var in struct {
		Status *string `json:"status"`
		Notes  *string `json:"notes"`
	}
	m := c.message(c.pathBody(&in))
	assign(&m.Status, in.Status)
	assign(&m.Notes, in.Notes)
	if err := oneOf("status", m.Status, messageStatuses...); err != nil {
		return reply{}, err
	}
	m.UpdatedAt = c.now
	c.save("messages", m.ID, m)
	return record(m), nil
}

// answerMessage stands for an email sent at once, and again at each call.
func answerMessage(c *call) (reply, error) {
	var in struct {
		Subject string `json:"subject"`
		Body    string `json:"body"`
	}
	m := c.message(c.pathBody(&in))
	subject, body := strings.TrimSpace(in.Subject), strings.TrimSpace(in.Body)
	switch {
	case body == "" || len(body) > maxReplyBody:
		return reply{}, invalid("body must have from 1 to %d bytes", maxReplyBody)
	case len(subject) > maxReplySubject:
		return reply{}, invalid("subject is longer than %d bytes", maxReplySubject)
	}
	if failure := c.mail("contact.reply", "Reply to a message", m.Email); failure != nil {
		return reply{failure: failure}, nil //nolint:nilerr // the failed attempt must be committed to the log
	}
	c.addReply(m, messageReply{Subject: subject, Body: body, SentBy: c.actor})
	return created(m), nil
}

func (t *tx) addReply(m *message, r messageReply) {
	r.ID, r.Subject, r.CreatedAt = t.nextID("reply"), cmp.Or(r.Subject, "Re: "+m.Subject), t.now
	m.Replies, m.Status, m.UpdatedAt = append(m.Replies, r), "replied", t.now
	t.save("messages", m.ID, m)
}

package sandbox

import (
	"strings"
	"time"
)

// correctTracking is the action that no feed tells of.
const correctTracking = "order.shipment_update"

type timelineEntry struct {
	At         time.Time    `json:"at"`
	Kind       string       `json:"kind"`
	Name       string       `json:"name,omitempty"`
	Action     string       `json:"action,omitempty"`
	Summary    string       `json:"summary,omitempty"`
	ActorKind  string       `json:"actor_kind,omitempty"`
	ActorEmail string       `json:"actor_email,omitempty"`
	ActorLabel string       `json:"actor_label,omitempty"`
	Reason     string       `json:"reason,omitempty"`
	Before     metadata     `json:"before,omitempty"`
	After      metadata     `json:"after,omitempty"`
	Change     *lineChanges `json:"change,omitempty"`
}

func (t *tx) logEntry(o *order, e timelineEntry) {
	e.At = t.now
	t.put(`INSERT INTO timeline VALUES (NULL, ?, ?)`, e, o.ID)
}

// saveChange saves o and enters on its timeline what the caller did. event is
// blank for a change that the engine does not announce.
func (c *call) saveChange(o *order, action, event, summary string) {
	c.saveEntry(o, timelineEntry{Name: event, Action: action, Summary: summary})
}

// saveEntry is saveChange for an entry with more to say. The customer is told
// of its event, and no request can switch that off.
func (c *call) saveEntry(o *order, e timelineEntry) {
	e.Kind, e.ActorKind, e.ActorEmail = "action", "token", c.actor
	if c.caller.isSession() {
		e.ActorKind = "operator"
	} else if c.caller != nil {
		e.ActorKind, e.ActorLabel = "key", strings.TrimPrefix(c.actor, keyEmailPrefix)
	}
	c.logEntry(o, e)
	if e.Action != correctTracking {
		c.tell(e.Action, e.Name, o.ID)
	}
	for _, m := range o.messages(e.Name, e.Reason) {
		c.notify(m)
	}
	c.saveOrder(o)
}

func listTimeline(c *call) (reply, error) {
	o := c.order(c.pathID())
	l := &listing{doc: "doc", from: "timeline", order: "id"}
	switch order := c.query.Get("order"); order {
	case "", "oldest":
	case "newest":
		l.order = "id DESC"
	default:
		return reply{}, invalid("order must be oldest or newest, not %q", order)
	}
	l.filter("order_id = ?", o.ID)
	return storedPage(c, l)
}

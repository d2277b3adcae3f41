package sandbox

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// An event is a row of the engine's outbox, without its payload.
type event struct {
	ID            string    `json:"id"`
	Seq           int64     `json:"seq"`
	Name          string    `json:"name"`
	Version       int       `json:"v"`
	AggregateType string    `json:"aggregate_type"`
	AggregateID   int64     `json:"aggregate_id"`
	State         string    `json:"state"`
	Attempts      int       `json:"attempts"`
	CreatedAt     time.Time `json:"created_at"`
	AvailableAt   time.Time `json:"available_at"`
	PublishedAt   time.Time `json:"published_at"`
}

type auditEntry struct {
	ID         int64     `json:"id"`
	CreatedAt  time.Time `json:"created_at"`
	ActorKind  string    `json:"actor_kind"`
	ActorID    *int64    `json:"actor_id"`
	ActorEmail string    `json:"actor_email,omitempty"`
	Action     string    `json:"action"`
	EntityType string    `json:"entity_type"`
	EntityID   string    `json:"entity_id"`
}

// publish takes a name such as "order.paid", which starts with the kind of record.
func (t *tx) publish(name string, id int64) {
	seq := t.nextID("event")
	kind, _, _ := strings.Cut(name, ".")
	t.save("events", seq, event{
		ID: fmt.Sprintf("00000000-0000-4000-8000-%012d", seq), Seq: seq, Name: name, Version: 1,
		AggregateType: kind, AggregateID: id, State: "published", Attempts: 1,
		CreatedAt: t.now, AvailableAt: t.now, PublishedAt: t.now,
	})
}

// logAction takes an action such as "order.refund", which starts with the kind of record. by is nil for the static token.
func (t *tx) logAction(by *credential, action string, id int64) {
	kind, _, _ := strings.Cut(action, ".")
	e := auditEntry{
		ID: t.nextID("audit entry"), CreatedAt: t.now, ActorKind: "token", ActorEmail: t.actor,
		Action: action, EntityType: kind, EntityID: strconv.FormatInt(id, 10),
	}
	if by.isSession() {
		e.ActorKind, e.ActorID = "operator", &by.ID
	}
	t.put(`INSERT INTO audit VALUES (?, ?, ?)`, e, e.ID, t.now.UnixMicro())
}

// tell enters a change in the feeds. The event or the action is blank where the engine writes none.
func (c *call) tell(action, event string, id int64) {
	if event != "" {
		c.publish(event, id)
	}
	// A shopper is nobody's staff.
	if action != "" && strings.HasPrefix(c.request.URL.Path, "/api/admin/") {
		c.logAction(c.caller, action, id)
	}
}

// told adds tell to a handler. The record is the one that the path names, or else the newest of the action's kind.
func told(handle func(*call) (reply, error), action, event string) func(*call) (reply, error) {
	kind, _, _ := strings.Cut(action, ".")
	return func(c *call) (reply, error) {
		answer, err := handle(c)
		named, _ := strconv.ParseInt(c.params["id"], 10, 64) // the handler has checked any that there is
		if err == nil {
			c.tell(action, event, cmp.Or(named, c.counters[kind]))
		}
		return answer, err
	}
}

func listEvents(c *call) (reply, error) {
	if c.query.Get("aggregate_id") != "" && c.query.Get("aggregate_type") == "" {
		return reply{}, invalid("aggregate_id needs aggregate_type")
	}
	l := &listing{doc: "doc", from: "events", order: "id DESC"}
	c.filterChoice(l, "state", "pending", "dead", "published")
	c.filterFields(l, "name", "aggregate_type")
	c.filterNumber(l, "aggregate_id", "doc ->> 'aggregate_id' = ?", 1)
	return storedPage(c, l)
}

func listAudit(c *call) (reply, error) {
	l := &listing{doc: "doc", from: "audit", order: "id DESC"}
	c.filterFields(l, "actor_kind", "action", "entity_type", "entity_id")
	c.filterNumber(l, "actor_id", "doc ->> 'actor_id' = ?", 1)
	c.filterPeriod(l, "created_at")
	return storedPage(c, l)
}

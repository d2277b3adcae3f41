package query

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A thingStore has one list of things, each with a number n, and one feed.
type thingStore struct {
	t      *testing.T
	copies Copies
	layout *Layout

	mu sync.Mutex
	// things has each n by its id, and events each thing's id by a position.
	things, events map[int]int
	// unlisted is a thing that its list passes over.
	unlisted           int
	feedErr            error
	isOldestFirst      bool
	pages, singleReads int
	// beforePage runs without the lock.
	beforePage func(offset int)
}

func (*thingStore) TimeZone(context.Context) (*time.Location, error) { return time.UTC, nil }
func (*thingStore) Secret(context.Context) []byte                    { return []byte("secret") }

// newThingStore gives each thing the number 1, and an event at ten times its id.
func newThingStore(t *testing.T, count int) *thingStore {
	s := &thingStore{t: t, things: map[int]int{}, events: map[int]int{}, beforePage: func(int) {}}
	for id := 1; id <= count; id++ {
		s.things[id], s.events[10*id] = 1, id
	}
	feed := &Feed{Name: "events", List: &Service{Paged: true, List: paging.List{Call: s.feed}}, position: "seq", record: "thing", id: "thing"}
	source := &Source{
		Name: "things", key: []string{"id"}, Input: map[string]any{}, Feeds: []*Feed{feed},
		List: &Service{Paged: true, List: paging.List{Call: s.list, Order: paging.Order{Reorders: []string{"*"}}}},
		One:  &Service{List: paging.List{Call: s.one}},
	}
	integer, err := schema.TypeOf([]byte(`{"type":"integer"}`))
	if err != nil {
		t.Fatal(err)
	}
	table := &Table{Name: "things", Source: source}
	for _, name := range []string{"id", "n"} {
		table.Columns = append(table.Columns, &Column{Name: name, Table: table, path: []string{name}, typ: integer})
	}
	table.key = table.Columns[0]
	source.Tables, source.follows = []*Table{table}, map[string]*Column{"thing": table.key}
	s.layout = (&Schema{Sources: []*Source{source}, Feeds: []*Feed{feed}, Shop: s}).Whole()
	t.Cleanup(s.copies.Close)
	return s
}

func windowOf(rows []any, input map[string]any) service.Reply {
	limit, _ := input["limit"].(int)
	offset, _ := input["offset"].(int)
	return service.Reply{
		Data: jsonvalue.MustEncode(rows[min(offset, len(rows)):min(offset+limit, len(rows))]),
		Meta: jsonvalue.MustEncode(map[string]int{"total": len(rows), "limit": limit, "offset": offset}),
	}
}

func (s *thingStore) list(_ context.Context, input map[string]any) (service.Reply, error) {
	offset, _ := input["offset"].(int)
	s.beforePage(offset)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages++
	rows := []any{}
	for _, id := range slices.Sorted(maps.Keys(s.things)) {
		if id != s.unlisted {
			rows = append(rows, map[string]int{"id": id, "n": s.things[id]})
		}
	}
	return windowOf(rows, input), nil
}

func (s *thingStore) one(_ context.Context, input map[string]any) (service.Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.singleReads++
	id, _ := input["id"].(int)
	if s.things[id] == 0 {
		return service.Reply{}, &service.Error{Status: http.StatusNotFound, Code: "not_found"}
	}
	return service.Reply{Data: jsonvalue.MustEncode(map[string]int{"id": id, "n": s.things[id]})}, nil
}

func (s *thingStore) feed(_ context.Context, input map[string]any) (service.Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	rows := []any{}
	for _, position := range slices.Sorted(maps.Keys(s.events)) {
		rows = append(rows, map[string]int{"seq": position, "thing": s.events[position]})
	}
	if !s.isOldestFirst {
		slices.Reverse(rows)
	}
	return windowOf(rows, input), s.feedErr
}

// set deletes the thing if n is 0, and leaves no event if the position is.
func (s *thingStore) set(id, n, position int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.things[id] = n; n == 0 {
		delete(s.things, id)
	}
	if position != 0 {
		s.events[position] = id
	}
}

// ask needs a synctest bubble, whose clock moves only in a sleep.
func (s *thingStore) ask() (*Answer, error) {
	time.Sleep(time.Second)
	return s.copies.Run(s.t.Context(), Request{
		SQL: "SELECT count(*), sum(n) FROM things", Layout: s.layout, MaxRows: 10, MaxBytes: 1000,
		NewFollower: func() Follower {
			return func(context.Context) ([]string, bool, error) { return nil, false, nil }
		},
	})
}

// want checks an answer, and how long before it began the copy was last known to be right.
func (s *thingStore) want(count, sum int, age time.Duration) {
	s.t.Helper()
	answer, err := s.ask()
	if err != nil {
		s.t.Fatal(err)
	}
	got := fmt.Sprint(answer.Rows[0], " as of ", answer.AsOf)
	if want := fmt.Sprint([]int{count, sum}, " as of ", time.Now().Add(-age).UTC().Format(time.RFC3339)); got != want {
		s.t.Errorf("got %s, want %s", got, want)
	}
}

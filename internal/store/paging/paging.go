// Package paging reads the store's lists, which are paged by offset, without
// losing a row when they change meanwhile.
package paging

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	// MaxRows bounds a list that is read whole.
	MaxRows = 5000
	// PageSize is the most that the store gives at once.
	PageSize = 200
	// unbounded leaves room to add a page.
	unbounded   = math.MaxInt / 2
	codeTooMany = "too_many_rows"
	// defaultLimit is the store's, for a request that names none.
	defaultLimit = 50
)

// A List is a service that takes limit and offset.
type List struct {
	Call func(ctx context.Context, input map[string]any) (service.Reply, error)
	Order
}

// An Order says how a list's rows are told apart, and whether they keep their order.
type Order struct {
	// Key names the fields that identify a row. The default is its id, or else all of it.
	Key []string
	// Reorders names the inputs with which rows can change places, or is ["*"] if they always can.
	Reorders []string
}

// KeyOf returns a short text that stands for a row.
func (o Order) KeyOf(row any) string {
	const hashLength = 12
	fields, _ := row.(map[string]any)
	if id, hasID := fields["id"].(int); hasID && o.Key == nil {
		return strconv.Itoa(id)
	}
	if o.Key == nil {
		return jsonvalue.Hash(row)[:hashLength]
	}
	var values []any
	for _, name := range o.Key {
		values = append(values, fields[name])
	}
	return jsonvalue.Hash(values...)[:hashLength]
}

// isFixed reports whether two rows that stay in the list stay in the same order.
func (o Order) isFixed(input map[string]any) bool {
	if sort, sorted := input["sort"].(string); sorted {
		return slices.Contains([]string{"id", "number", "created_at"}, sort) || slices.Contains(o.Key, sort)
	}
	return !slices.ContainsFunc(o.Reorders, func(name string) bool { return name == "*" || input[name] != nil })
}

type meta struct {
	Total      int `json:"total"`
	Limit      int `json:"limit"`
	Offset     int `json:"offset"`
	Page       int `json:"page"`
	TotalPages int `json:"total_pages"`
}

var errUnsteady = &service.Error{Code: "list_changed", Message: "the list kept changing while it was read; try again in a moment"}

// All returns every row. It refuses a list of more than MaxRows after the first page.
func (l List) All(ctx context.Context, input map[string]any) ([]any, error) {
	const mostPasses = 8
	var earlier map[string]bool
	for range mostPasses {
		s := &scan{List: l, input: input, size: PageSize, enough: math.MaxInt, most: MaxRows, seen: map[string]bool{}}
		err := s.run(ctx, 0)
		// A row can move from a page that is yet to be read to one that has been.
		isWhole := s.requests == 1 || l.isFixed(input) || (len(s.rows) >= s.total && maps.Equal(s.seen, earlier))
		if err != nil || isWhole {
			return s.rows, err
		}
		earlier = s.seen
	}
	return nil, errUnsteady
}

// A scan collects the rows that have not been seen, in the list's order.
type scan struct {
	List
	input map[string]any
	// size is that of a page. It stops once it has enough rows, and refuses a list of more than most.
	size, enough, most int
	seen               map[string]bool
	// onPage may take the rows that have been collected. It may be nil.
	onPage func()

	rows     []any
	requests int
	// total is the list's last, and left counts its rows after those that were collected.
	total, left int
}

// run starts each page with a row that has been seen, which proves that none has slipped between two pages.
func (s *scan) run(ctx context.Context, offset int) error {
	const mostRequests = 200
	s.rows = []any{}
	for back := s.size / 2; s.requests < mostRequests; s.requests++ {
		page, err := s.read(ctx, offset)
		if err != nil {
			return err
		}
		if offset > 0 && (len(page) == 0 || !s.seen[s.KeyOf(page[0])]) {
			offset, back = max(0, offset-back), 2*back
			continue
		}
		end := offset + s.collect(page)
		if s.onPage != nil {
			s.onPage()
		}
		s.left, back = max(s.total, offset+len(page))-end, s.size/2
		if len(s.rows) == s.enough || len(page) <= 1 || (end >= s.total && len(page) < s.size) {
			s.requests++
			return nil
		}
		offset = end - 1
	}
	return errUnsteady
}

// collect returns how many of the page's rows it has got through.
func (s *scan) collect(page []any) (n int) {
	var keys []string
	for ; n < len(page) && len(s.rows) < s.enough; n++ {
		if key := s.KeyOf(page[n]); !s.seen[key] {
			s.rows, keys = append(s.rows, page[n]), append(keys, key)
		}
	}
	for _, key := range keys {
		s.seen[key] = true
	}
	return n
}

func (s *scan) read(ctx context.Context, offset int) ([]any, error) {
	input := maps.Clone(s.input)
	input["limit"], input["offset"] = s.size, offset
	reply, err := s.Call(ctx, input)
	if err != nil {
		return nil, err
	}
	rows, m, err := decode(reply)
	if s.total = m.Total; max(m.Total, len(s.rows)) > s.most {
		return nil, tooMany(s.most)
	}
	return rows, err
}

func tooMany(most int) *service.Error {
	return &service.Error{Code: codeTooMany, Message: fmt.Sprintf("more than %d rows match; narrow the filter, and do the rest in further calls", most)}
}

func decode(reply service.Reply) (rows []any, m meta, err error) {
	data, dataErr := jsonvalue.Decode(reply.Data)
	rows, isList := data.([]any)
	if dataErr != nil || !isList || json.Unmarshal(reply.Meta, &m) != nil {
		return nil, meta{}, &service.Error{Code: "bad_reply", Message: "the answer is not a page of a list"}
	}
	return rows, m, nil
}

// Bounds returns those of the page that a request asks for.
func Bounds(input map[string]any) (limit, offset int) {
	limit, _ = input["limit"].(int)
	offset, _ = input["offset"].(int)
	return cmp.Or(max(0, limit), defaultLimit), max(0, offset)
}

// Page answers as the store would have, had it found only these rows.
func Page(rows []any, input map[string]any) service.Reply {
	limit, offset := Bounds(input)
	rest := rows[min(offset, len(rows)):]
	return PageOf(rest[:min(limit, len(rest))], input, len(rows))
}

// PageOf answers with some rows as the page that input asks for, of a list with a total.
func PageOf(rows []any, input map[string]any, total int) service.Reply {
	limit, offset := Bounds(input)
	m := meta{Total: total, Limit: limit, Offset: offset, Page: offset/limit + 1, TotalPages: (total + limit - 1) / limit}
	return service.Reply{Data: jsonvalue.MustEncode(rows), Meta: jsonvalue.MustEncode(m)}
}

package console

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

const (
	maxPage   = 200
	maxOffset = 1 << 40
)

// A query reads a request's parameters, and keeps the first fault.
type query struct {
	url.Values
	err error
}

func queryOf(r *http.Request) *query { return &query{Values: r.URL.Query()} }

func (q *query) failf(format string, args ...any) {
	q.err = cmp.Or(q.err, httpjson.Invalid(fmt.Errorf(format, args...)))
}

func (q *query) number(name string, fallback, least, most int64) int64 {
	if q.Get(name) == "" {
		return fallback
	}
	n, err := strconv.ParseInt(q.Get(name), 10, 64)
	if err != nil || n < least || n > most {
		q.failf("%s must be an integer from %d to %d", name, least, most)
	}
	return n
}

func (q *query) id(name string) int64 { return q.number(name, 0, 0, math.MaxInt64) }

// choice defaults to the first of the values.
func (q *query) choice(name string, values ...string) string {
	chosen := cmp.Or(q.Get(name), values[0])
	if !slices.Contains(values, chosen) {
		q.failf("%s must be %s", name, strings.Join(values, " or "))
	}
	return chosen
}

func (q *query) flag(name string) bool { return q.choice(name, "false", "true") == "true" }

// A window is the part of a list that is asked for.
type window struct{ limit, offset int }

func (q *query) window(size int64) window {
	return window{int(q.number("limit", size, 1, maxPage)), int(q.number("offset", 0, 0, maxOffset))}
}

func cut[T any](list []T, w window) []T {
	list = list[min(len(list), w.offset):]
	return list[:min(len(list), w.limit)]
}

func pathID(r *http.Request) (int64, error) {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return 0, httpjson.Invalid(errors.New("the id must be an integer"))
	}
	return id, nil
}

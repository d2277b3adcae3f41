package query

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A batch has the rows of some records. Each row's values are those of its table's columns in the layout.
type batch struct {
	keys []int
	rows map[*Table][]keyedRow
}

type keyedRow struct {
	key    int
	values []any
}

// A maker turns a source's records into rows.
type maker struct {
	*Layout
	source *Source
	zone   *time.Location
	secret []byte
}

// add takes the rows of a list if isListed, and else records. outer is the row of for_each, or nil.
func (m maker) add(b *batch, records []any, isListed bool, outer any) {
	if b.rows == nil {
		b.rows = map[*Table][]keyedRow{}
	}
	tables := m.tablesOf(m.source)
	for _, record := range records {
		if isListed {
			record = at(record, m.source.within)
		}
		key, hasKey := at(record, m.source.key).(int)
		if !hasKey || !m.keeps(record) {
			continue
		}
		b.keys = append(b.keys, key)
		for _, t := range tables {
			eachItem(record, record, t.each, func(parent, item any) {
				starts := [...]any{atItem: item, atParent: parent, atRoot: record, atOuter: outer}
				values := make([]any, len(m.columns[t]))
				for i, c := range m.columns[t] {
					values[i] = m.value(c, at(starts[c.start], c.path))
				}
				b.rows[t] = append(b.rows[t], keyedRow{key, values})
			})
		}
	}
}

func (m maker) keeps(record any) bool {
	if m.source.keep == nil {
		return true
	}
	holds, err := m.source.keep.Test(expression.Scope{"record": record})
	return holds || err != nil
}

func eachItem(parent, item any, lists []string, visit func(parent, item any)) {
	if len(lists) == 0 {
		visit(parent, item)
		return
	}
	inner, _ := at(item, lists[:1]).([]any)
	for _, one := range inner {
		eachItem(item, one, lists[1:], visit)
	}
}

// at returns nil where the path ends early.
func at(value any, path []string) any {
	for _, step := range path {
		switch within := value.(type) {
		case map[string]any:
			value = within[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(within) {
				return nil
			}
			value = within[i]
		default:
			return nil
		}
	}
	return value
}

// value has NULL for an empty text, which the store gives for one that is not set.
func (m maker) value(c *Column, value any) any {
	switch value := value.(type) {
	case int:
		return int64(value)
	case float64, bool:
		return value
	case string:
		if value != "" {
			return m.text(c, value)
		}
	}
	// The store leaves some counts out when they are 0, and NULL would drop the row from a sum.
	if c.function == asCount {
		return int64(0)
	}
	return nil
}

func (m maker) text(c *Column, text string) any {
	switch c.function {
	case asDay, asTime:
		moment, err := time.Parse(time.RFC3339, text)
		if err != nil {
			return nil
		}
		// This is the form of SQLite's datetime(), so that the two compare rightly.
		if c.function == asTime {
			return moment.UTC().Format(time.DateTime)
		}
		return moment.In(m.zone).Format(time.DateOnly)
	case asPseudonym:
		const length = 6
		mac := hmac.New(sha256.New, m.secret)
		mac.Write([]byte(strings.ToLower(strings.TrimSpace(text))))
		return hex.EncodeToString(mac.Sum(nil)[:length])
	}
	return text
}

// recordsIn returns the one record of a reply, or all of a list.
func recordsIn(data []byte) ([]any, error) {
	value, err := jsonvalue.Decode(data)
	if list, isList := value.([]any); isList {
		return list, err
	}
	return []any{value}, err
}

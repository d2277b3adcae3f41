// Package query keeps local copies of a shop in SQLite, and runs SELECTs on them. Service files declare the tables.
package query

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A Schema says which tables a copy can have, and how they are filled.
type Schema struct {
	Sources []*Source
	Feeds   []*Feed
	Views   []*View
	Shop    Shop
	// Hash changes whenever the rows of a copy could.
	Hash string
}

// A Shop is what a copy asks besides its services.
type Shop interface {
	TimeZone(context.Context) (*time.Location, error)
	// Secret stands for the credential that the context's calls carry.
	Secret(context.Context) []byte
}

// A Service is one that reads.
type Service struct {
	Name        string
	Rights      []string
	Input, Data *schema.Type
	// Hash is that of an operator's own service, or "".
	Hash  string
	Paged bool
	paging.List
}

// A Source is one kind of record, and the tables that are made of it. It is loaded when a statement first needs it.
type Source struct {
	Name string
	// List is read whole, once for each row of ForEach if that is set.
	List, ForEach *Service
	Input         map[string]any
	// One reads again the records with one key. Without it, any change loads the whole source.
	One    *Service
	Feeds  []*Feed
	Tables []*Table
	Rights []string

	// within leads from a row of the list to the record, and key from the record to its id.
	within, key []string
	keep        *expression.Program
	// follows gives, for each kind of record whose change matters, the column that has its id. Nil stands for all rows.
	follows map[string]*Column
}

// A Table has a row for each record, or for each item of a list in it.
type Table struct {
	Name, About string
	Columns     []*Column
	Source      *Source

	each    []string
	indexes []string
	// key has the record's id.
	key *Column
}

// A Column takes one field.
type Column struct {
	Name  string
	Table *Table
	// IsPublic says that anybody can have written its text.
	IsPublic bool

	start start
	path  []string
	// function is "" or one of those below.
	function string
	typ      *schema.Type
	// through are the fields that lead to it from the reply, any of which a mask may conceal.
	through []field
}

type field struct {
	record *schema.Type
	name   string
}

// A start is what a column's path begins at.
type start int

const (
	atItem start = iota
	atParent
	atRoot
	atOuter
)

const (
	asCount     = "count"
	asTime      = "time"
	asDay       = "day"
	asPseudonym = "pseudonym"
)

// A Feed is a list of changes, newest first.
type Feed struct {
	Name          string
	List, ForEach *Service

	// These name the fields of a row. record stands in for the field kind.
	position, kind, record, id string
}

// A View is a SELECT with a name.
type View struct {
	Name   string   `json:"-"`
	About  string   `json:"about"`
	Select []string `json:"select"`
	From   string   `json:"from"`
}

// Services returns all that a copy calls.
func (s *Schema) Services() []*Service {
	byName := map[string]*Service{}
	add := func(services ...*Service) {
		for _, one := range services {
			if one != nil {
				byName[one.Name] = one
			}
		}
	}
	for _, source := range s.Sources {
		add(source.List, source.ForEach, source.One)
	}
	for _, feed := range s.Feeds {
		add(feed.List, feed.ForEach)
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *Service) int { return cmp.Compare(a.Name, b.Name) })
}

func (s *Schema) table(name string) *Table {
	for _, source := range s.Sources {
		if at := slices.IndexFunc(source.Tables, func(t *Table) bool { return t.Name == name }); at >= 0 {
			return source.Tables[at]
		}
	}
	return nil
}

// column returns nil if there is none. t may be nil.
func (t *Table) column(name string) *Column {
	if t == nil {
		return nil
	}
	if at := slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Name == name }); at >= 0 {
		return t.Columns[at]
	}
	return nil
}

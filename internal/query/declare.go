package query

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

const (
	feedForm   toolfile.Form = "feed"
	sourceForm toolfile.Form = "source"
	tableForm  toolfile.Form = "table"
	viewForm   toolfile.Form = "view"
)

// Declared has the entries of the service files' keys feeds, sources and views.
type Declared struct{ Feeds, Sources, Views []toolfile.Entry }

// A reader reports each fault in its file, and leaves out what it is in.
type reader struct {
	*Schema
	find func(name string) (*Service, error)
}

// Read makes a schema of declarations. find returns a service that reads.
func Read(declared Declared, shop Shop, find func(name string) (*Service, error)) *Schema {
	r := reader{&Schema{Shop: shop}, find}
	var written []any
	for _, e := range slices.Concat(declared.Feeds, declared.Sources, declared.Views) {
		written = append(written, e.Name, e.Value.AsWritten())
	}
	for _, e := range declared.Feeds {
		r.feed(e)
	}
	for _, e := range declared.Sources {
		r.source(e)
	}
	for _, e := range declared.Views {
		view := &View{Name: e.Name}
		viewForm.Read(e.Value, "a view", view)
		if r.isNewName(e.Key, e.Name) && view.From != "" && len(view.Select) > 0 {
			r.Views = append(r.Views, view)
		}
	}
	for _, s := range r.Services() {
		written = append(written, s.Hash)
	}
	r.Hash = jsonvalue.Hash(written...)
	return r.Schema
}

var plainName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

func isPlainName(key *toolfile.Node, name string) bool {
	isPlain := plainName.MatchString(name) && !strings.HasPrefix(name, "sqlite_")
	if !isPlain {
		key.Errorf("%q cannot be a name in SQL; use small letters, digits and _", name)
	}
	return isPlain
}

func (r reader) isNewName(key *toolfile.Node, name string) bool {
	if r.table(name) != nil {
		key.Errorf("the source %s has a table of this name; rename one of them", r.table(name).Source.Name)
		return false
	}
	return isPlainName(key, name)
}

// service returns nil if the key is absent or wrong.
func (r reader) service(node *toolfile.Node, isList bool) *Service {
	name := node.Text("a service")
	if name == "" {
		return nil
	}
	s, err := r.find(name)
	switch {
	case err != nil:
		node.Errorf("%v", err)
	case isList && s.Data.Elem == nil:
		node.Errorf("%s does not answer with a list of known records", name)
	default:
		return s
	}
	return nil
}

func takesID(node *toolfile.Node, s *Service) {
	if s != nil && s.Input.Fields["id"] == nil {
		node.Errorf("%s is called with an id, and has no such input field", s.Name)
	}
}

func (r reader) feed(e toolfile.Entry) {
	node := e.Value
	if !feedForm.Check(node, "a feed") {
		return
	}
	f := &Feed{Name: e.Name, List: r.service(node.Get("service"), true), ForEach: r.service(node.Get("for_each"), true)}
	if f.List == nil {
		return
	}
	if !f.List.Paged {
		node.Get("service").Errorf("%s has no pages", f.List.Name)
	}
	if f.ForEach != nil {
		takesID(node.Get("service"), f.List)
	}
	if (node.Get("kind") == nil) == (node.Get("record") == nil) {
		node.Errorf("a feed has either kind, the field that has the kind of record, or record, the kind itself")
	}
	name := func(key string) string {
		text := node.Get(key).Text(key)
		if text != "" {
			follow(node.Get(key), f.List.Data.Elem, []string{text})
		}
		return text
	}
	f.position, f.kind, f.id, f.record = name("position"), name("kind"), name("id"), node.Get("record").Text("record")
	r.Feeds = append(r.Feeds, f)
}

func (r reader) source(e toolfile.Entry) {
	node := e.Value
	if !sourceForm.Check(node, "a source") {
		return
	}
	s := &Source{Name: e.Name, List: r.service(node.Get("service"), true), ForEach: r.service(node.Get("for_each"), true), One: r.service(node.Get("one"), false)}
	if s.List == nil {
		return
	}
	takesID(node.Get("one"), s.One)
	if s.ForEach != nil {
		takesID(node.Get("service"), s.List)
	}
	for _, called := range []*Service{s.List, s.ForEach, s.One} {
		s.Rights = append(s.Rights, cmp.Or(called, new(Service)).Rights...)
	}
	s.Rights = slices.Compact(slices.Sorted(slices.Values(s.Rights)))
	s.Input = map[string]any{}
	for _, field := range node.Get("input").Entries("input") {
		follow(field.Key, s.List.Input, []string{field.Name})
		s.Input[field.Name] = field.Value.Value()
	}
	s.within, s.key = pathOf(node.Get("within").Text("within")), pathOf(cmp.Or(node.Get("key").Text("key"), "id"))
	record, through := follow(cmp.Or(node.Get("within"), node), s.List.Data.Elem, s.within)
	if record == nil {
		return
	}
	s.keep = condition(node.Get("if"), record)
	r.Sources = append(r.Sources, s)
	for _, table := range node.Get("tables").Entries("tables") {
		if r.isNewName(table.Key, table.Name) && tableForm.Check(table.Value, "a table") {
			readTable(s, table, place{record, through})
		}
	}
	r.feedsOf(s, node.Get("feeds"))
	s.readFollows(node.Get("follows"), node.Get("tables"))
}

func condition(node *toolfile.Node, record *schema.Type) *expression.Program {
	source, isGiven := node.Expression("if")
	if !isGiven {
		return nil
	}
	program, problems := new(expression.Effort).Compile(source, expression.Types{"record": record})
	for _, p := range problems {
		if !p.Warning {
			node.Report(p.Offset, p.Length, toolfile.Error, p.Message)
		}
	}
	return program
}

func (r reader) feedsOf(s *Source, node *toolfile.Node) {
	byName := map[string]*Feed{}
	for _, f := range r.Feeds {
		byName[f.Name] = f
	}
	for _, item := range node.Items("feeds") {
		if name := item.Text("a feed"); byName[name] != nil {
			s.Feeds = append(s.Feeds, byName[name])
		} else if name != "" {
			item.Errorf("there is no feed %q%s", name, suggest.HintKey(name, byName))
		}
	}
}

func (s *Source) readFollows(node, tables *toolfile.Node) {
	columns := map[string]*Column{"all": nil}
	for _, t := range s.Tables {
		for _, c := range t.Columns {
			columns[t.Name+"."+c.Name] = c
		}
	}
	s.follows = map[string]*Column{}
	for _, e := range node.Entries("follows") {
		name := e.Value.Text("a column")
		column, isKnown := columns[name]
		table, field, _ := strings.Cut(name, ".")
		switch {
		case !isKnown && tables.Get(table).Get("columns").Get(field) != nil:
			// It was left out for a fault of its own.
		case !isKnown:
			e.Value.Errorf("write all, or a column of this source as table.column%s", suggest.Hint(name, slices.Sorted(maps.Keys(columns))))
		case column != nil && s.One == nil:
			e.Value.Errorf("the source has no service under one that reads a record again; add one, or write all")
		default:
			s.follows[e.Name] = column
		}
	}
}

package registry

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query/bounded"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// Tables returns those that SQL can read.
func (s *Set) Tables() *query.Schema { return s.services.tables() }

// TablesOf returns those that a profile's holders can have.
func (s *Set) TablesOf(p *Profile) *query.Layout { return s.Tables().For(p.hasAll, p.Mask) }

func (p *Profile) hasAll(rights []string) bool {
	return p.AllTools || !slices.ContainsFunc(rights, func(right string) bool { return !slices.Contains(p.Rights, right) })
}

// Queries reports whether the tool runs its caller's own SQL.
func (t *Tool) Queries() bool {
	return slices.ContainsFunc(t.Requests(), func(r *Request) bool { return r.Service.isSelf(self.Query) })
}

// readTables reports each fault in the file that it is in.
func (cat *catalogue) readTables() *query.Schema {
	declared := cat.declared.Tables()
	tables := query.Read(query.Declared(declared), cat.client, func(name string) (*query.Service, error) {
		c, err := cat.find(name)
		if err != nil {
			return nil, err
		}
		if c.Mutating {
			return nil, fmt.Errorf("%s changes the store, so it cannot fill a table", name)
		}
		return &query.Service{Name: name, Rights: c.Rights, Input: c.InputType, Data: c.DataType, Hash: c.Changed, Paged: c.Paged(), List: c.List(c.Call)}, nil
	})
	for _, view := range declared.Views {
		if !cat.hasOwn {
			break
		}
		if err := tables.CheckView(context.Background(), view.Name); err != nil {
			view.Key.Errorf("%v", err)
		}
	}
	return tables
}

// sqlContract makes a service of a lookup's statement. It returns nil after a fault.
func (l *loader) sqlContract(node *toolfile.Node) *Contract {
	sql := node.Text("sql")
	if sql == "" {
		return nil
	}
	statement, err := l.cat.tables().Whole().Check(context.Background(), sql)
	if fault, isFault := errors.AsType[*bounded.Error](err); isFault && fault.Offset >= 0 {
		word, _, _ := strings.Cut(strings.ReplaceAll(sql[fault.Offset:], "\n", " "), " ")
		node.Report(utf8.RuneCountInString(sql[:fault.Offset]), utf8.RuneCountInString(word), toolfile.Error, fault.Message)
		return nil
	} else if err != nil {
		node.Errorf("%v", err)
		return nil
	}
	row := statement.RowType()
	for _, output := range statement.Outputs {
		if !identifier.MatchString(output.Name) || len(row.Fields) < len(statement.Outputs) {
			node.Errorf("each column needs a plain name of its own; write AS and a name after %s", output.Name)
			return nil
		}
	}
	// One that an expression leaves out is NULL.
	parameters := &schema.Type{Kinds: schema.Object, Fields: map[string]*schema.Type{}}
	for _, name := range statement.Parameters {
		parameters.Fields[name] = schema.Unknown()
	}
	s := self.Select(sql)
	s.Name, s.Rights = "the SQL "+jsonvalue.Hash(sql)[:8], statement.Rights
	return &Contract{Service: s, SQL: sql, InputType: parameters, DataType: &schema.Type{Kinds: schema.Array, Elem: row}, MetaType: &schema.Type{Kinds: schema.Null}}
}

// lookupContract is that of the lookup's service or statement.
func (l *loader) lookupContract(lookup *toolfile.Node) *Contract {
	if (lookup.Get("service") == nil) == (lookup.Get("sql") == nil) {
		lookup.Errorf("a lookup has either a service or sql")
		return nil
	}
	if lookup.Get("sql") == nil {
		return l.contract(lookup.Get("service"), false)
	}
	contract := l.sqlContract(lookup.Get("sql"))
	if contract == nil {
		return nil
	}
	for name := range contract.InputType.Fields {
		if lookup.Get("input").Get(name) == nil {
			lookup.Get("sql").Errorf("the parameter :%s needs an expression; add it under input", name)
		}
	}
	return contract
}

// checkSQL finds a lookup that names what the profile conceals, since it runs on the caller's own copy.
func (l *loader) checkSQL(at *toolfile.Node, tool *Tool) {
	for _, r := range tool.Requests() {
		if r.Service.SQL == "" {
			continue
		}
		layout := l.cat.tables().For(func([]string) bool { return true }, l.profile.Mask)
		if !layout.MayConceal(r.Service.SQL) {
			continue
		}
		if _, err := layout.Check(context.Background(), r.Service.SQL); err != nil {
			at.Errorf("%s cannot run under this profile: %v", tool.Name, err)
		}
	}
}

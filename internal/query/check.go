package query

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query/bounded"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A Statement is a SELECT that has been checked against a layout.
type Statement struct {
	*bounded.Statement
	// Sources are those of its tables, and Rights what they need.
	Sources []*Source
	Rights  []string
}

// Check prepares a statement on empty tables. A fault in it is a *bounded.Error.
func (l *Layout) Check(ctx context.Context, sql string) (_ *Statement, err error) {
	conn, err := bounded.Open(ctx, "file:check?mode=memory", l.create(false))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	return l.prepare(ctx, conn, sql)
}

// CheckView prepares a view's own statement, since SQLite makes a view without.
func (s *Schema) CheckView(ctx context.Context, name string) error {
	tablesOnly := s.Whole()
	tablesOnly.views = nil
	for _, view := range s.Views {
		if view.Name == name {
			_, err := tablesOnly.Check(ctx, view.sql())
			return err
		}
	}
	return nil
}

func (l *Layout) prepare(ctx context.Context, conn *bounded.Conn, sql string) (*Statement, error) {
	prepared, err := conn.Prepare(ctx, sql)
	if fault, isFault := errors.AsType[*bounded.Error](err); isFault {
		return nil, &bounded.Error{Message: l.withHint(fault.Message, sql), Offset: fault.Offset}
	} else if err != nil {
		return nil, err
	}
	s := &Statement{Statement: prepared}
	for _, name := range prepared.Tables {
		if source := l.table(name).Source; !slices.Contains(s.Sources, source) {
			s.Sources, s.Rights = append(s.Sources, source), append(s.Rights, source.Rights...)
		}
	}
	s.Rights = slices.Compact(slices.Sorted(slices.Values(s.Rights)))
	return s, nil
}

// unknownName matches SQLite's own messages.
var unknownName = regexp.MustCompile(`^(?:no such (table|column): "?|cannot join using (column) )(?:[^\s.]+\.)*([^\s".]+)`)

func (l *Layout) withHint(message, sql string) string {
	parts := unknownName.FindStringSubmatch(message)
	if parts == nil {
		return message
	}
	name := strings.ToLower(parts[3])
	if parts[1] == "table" {
		return l.unknownTable(message, name)
	}
	// The statement's own tables come first, also those under its views.
	words := bounded.Words(sql)
	var near, elsewhere []string
	for _, view := range l.views {
		if slices.Contains(words, view.Name) {
			words, near = append(words, bounded.Words(view.From)...), append(near, view.columns()...)
		}
	}
	for _, t := range l.tables {
		isNamed := slices.Contains(words, t.Name)
		if isNamed && slices.Contains(namesOf(l.concealedIn(t)), name) {
			return fmt.Sprintf("your profile conceals the column %s.%s", t.Name, name)
		}
		if isNamed {
			near = append(near, namesOf(l.columns[t])...)
		}
		if slices.Contains(l.columns[t], t.column(name)) {
			elsewhere = append(elsewhere, t.Name)
		}
	}
	switch {
	case elsewhere != nil:
		return message + "; it is in " + strings.Join(elsewhere, ", ")
	case slices.Contains(near, name+"_minor"):
		return fmt.Sprintf("%s; did you mean %q?", message, name+"_minor")
	}
	return message + suggest.Hint(name, slices.Compact(slices.Sorted(slices.Values(near))))
}

func (l *Layout) unknownTable(message, name string) string {
	if t := l.table(name); t != nil {
		return fmt.Sprintf("you cannot read the table %s: it needs the rights %s, and that your profile does not conceal it", name, strings.Join(t.Source.Rights, ", "))
	}
	if slices.ContainsFunc(l.Views, func(view *View) bool { return view.Name == name }) {
		return fmt.Sprintf("you cannot read the view %s, since you cannot read all that it is made of", name)
	}
	if suggest.Nearest(name, l.Names()) == "" {
		return message + "; there are " + strings.Join(l.Names(), ", ")
	}
	return message + suggest.Hint(name, l.Names())
}

// RowType is that of a row as an object. What is worked out has no known type.
func (s *Statement) RowType() *schema.Type {
	kinds := map[string]schema.Kind{"TEXT": schema.String, "INTEGER": schema.Int, "REAL": schema.Number}
	row := &schema.Type{Kinds: schema.Object, Name: "the row", Fields: map[string]*schema.Type{}}
	for _, output := range s.Outputs {
		row.Fields[output.Name] = schema.Unknown()
		if kind := kinds[output.Type]; kind != 0 && !s.IsCompound {
			row.Fields[output.Name] = &schema.Type{Kinds: kind}
		}
	}
	return row
}

// isPublic reports whether an output can have text that the public wrote.
func (l *Layout) isPublic(s *Statement, output bounded.Output) bool {
	table := l.table(output.Origin.Table)
	if table == nil || slices.ContainsFunc(l.wordsOf(s.SQL), bounded.Combines) {
		return l.readsPublic(s)
	}
	column := table.column(output.Origin.Name)
	return column != nil && column.IsPublic
}

// readsPublic goes by the words, since SQLite does not tell of a column that is joined with USING.
func (l *Layout) readsPublic(s *Statement) bool {
	words := l.wordsOf(s.SQL)
	takesAll := slices.ContainsFunc(l.viewsIn(s.SQL), (*View).combines)
	for i, word := range words[1:] {
		takesAll = takesAll || (word == "*" && slices.Contains([]string{"select", "distinct", "all", ",", "."}, words[i]))
	}
	return slices.ContainsFunc(s.Tables, func(name string) bool {
		return slices.ContainsFunc(l.columns[l.table(name)], func(c *Column) bool { return c.IsPublic && (takesAll || slices.Contains(words, c.Name)) })
	})
}

// wordsOf returns those of some SQL and of the views that it names. A view's own * renames nothing, and is left out.
func (s *Schema) wordsOf(sql string) []string {
	words := bareWords(sql)
	for _, view := range s.viewsIn(sql) {
		for _, part := range append([]string{view.From}, view.Select...) {
			if part != "*" {
				words = append(words, bareWords(part)...)
			}
		}
	}
	return words
}

func (s *Schema) viewsIn(sql string) []*View {
	words := bareWords(sql)
	return slices.DeleteFunc(slices.Clone(s.Views), func(view *View) bool { return !slices.Contains(words, view.Name) })
}

func (v *View) combines() bool { return slices.ContainsFunc(bounded.Words(v.From), bounded.Combines) }

// bareWords also takes off single quotes, in which SQLite accepts a name.
func bareWords(sql string) []string {
	words := bounded.Words(sql)
	for i, word := range words {
		words[i] = strings.Trim(word, "'")
	}
	return words
}

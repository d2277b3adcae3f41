package bounded

import (
	"context"
	"database/sql/driver"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// MaxSQL bounds a statement's length, in bytes.
const MaxSQL = 16 << 10

// A Column is one of a table's or a view's.
type Column struct{ Table, Name string }

// An Output is a column of an answer.
type Output struct {
	Name string
	// Origin and its Type are empty for one that is worked out.
	Origin Column
	Type   string
}

// A Statement is one SELECT that reads nothing but the database's tables.
type Statement struct {
	SQL     string
	Outputs []Output
	// Parameters are its names that follow a colon.
	Parameters []string
	// Tables are all that it opens. Reads are the columns that it names, itself or through a view.
	Tables []string
	Reads  []Column
	// IsCompound says that an output can have further origins.
	IsCompound bool
}

// token matches a comment, quoted text, a name, a parameter or any other character.
var token = regexp.MustCompile("(?s)--[^\n]*|/\\*.*?(?:\\*/|$)|'[^']*'?|\"[^\"]*\"?|`[^`]*`?|\\[[^\\]]*\\]?|[:@$?]?[\\w\\x{80}-\\x{10FFFF}]+|\\S")

// Words returns the tokens of some SQL in small letters, without comments and without the quotes of names.
func Words(sql string) (words []string) {
	for _, word := range token.FindAllString(sql, -1) {
		if !isComment(word) {
			words = append(words, strings.ToLower(strings.Trim(word, "\"`[]")))
		}
	}
	return words
}

func isComment(word string) bool {
	return strings.HasPrefix(word, "--") || strings.HasPrefix(word, "/*")
}

// read finds the end of the statement, since SQLite would run a second one too.
func read(sql string) (*Statement, error) {
	if len(sql) > MaxSQL {
		return nil, &Error{fmt.Sprintf("the statement is longer than the limit of %d KB", MaxSQL>>10), -1}
	}
	if at := strings.IndexByte(sql, 0); at >= 0 {
		return nil, &Error{"the statement has a NUL character", at}
	}
	s := new(Statement)
	began, ended := false, false
	for _, span := range token.FindAllStringIndex(sql, -1) {
		word := sql[span[0]:span[1]]
		switch lower := strings.ToLower(word); {
		case isComment(word):
			continue
		case word == ";":
			ended = true
			continue
		case ended:
			return nil, &Error{"send one statement at a time", span[0]}
		case !began && lower != "select" && lower != "with" && lower != "values":
			return nil, &Error{"a statement must be one SELECT, which only reads", span[0]}
		case strings.ContainsAny(word[:1], "@$?#"):
			return nil, &Error{"write the value itself here, or in a tool's file a parameter as :name", span[0]}
		case word[0] == ':' && !slices.Contains(s.Parameters, word[1:]):
			s.Parameters = append(s.Parameters, word[1:])
		case lower == "union" || lower == "intersect" || lower == "except":
			s.IsCompound = true
		}
		began, s.SQL = true, sql[:span[1]]
	}
	if !began {
		return nil, &Error{"the statement is empty", -1}
	}
	return s, nil
}

// Prepare checks a statement, and runs nothing. A fault in it is an *Error.
func (c *Conn) Prepare(ctx context.Context, sql string) (*Statement, error) {
	s, err := read(sql)
	if err != nil {
		return nil, err
	}
	c.reads = nil
	stop := c.interruptAtEnd(ctx)
	columns, err := c.conn.ColumnInfo(s.SQL)
	stop()
	if err != nil {
		return nil, c.explainError(ctx, sql, err)
	}
	s.Reads = slices.Clone(c.reads)
	for _, column := range columns {
		s.Outputs = append(s.Outputs, Output{column.Name, Column{column.TableName, column.OriginName}, column.DeclType})
	}
	return s, c.findTables(ctx, s)
}

// findTables reads the program, since the authorizer hears nothing of a table that is joined with USING.
func (c *Conn) findTables(ctx context.Context, s *Statement) error {
	const opcode, page, database = 1, 3, 4
	virtual, isOurs := 0, true
	err := c.each(ctx, "EXPLAIN "+s.SQL, s.arguments(nil), func(step []driver.Value) bool {
		switch step[opcode] {
		case "OpenRead", "ReopenIdx":
			first, _ := step[page].(int64)
			table := c.tables[first]
			isOurs = table != "" && step[database] == int64(0)
			if !slices.Contains(s.Tables, table) {
				s.Tables = append(s.Tables, table)
			}
		case "VOpen":
			virtual++
		}
		return isOurs
	})
	if err != nil {
		return c.explainError(ctx, "", err)
	}
	namesInternal := slices.ContainsFunc(Words(s.SQL), func(word string) bool {
		return slices.ContainsFunc(internalTables, func(prefix string) bool { return strings.HasPrefix(strings.Trim(word, "'"), prefix) })
	})
	if !isOurs || (virtual > 0 && namesInternal) {
		return errNotOurs
	}
	return nil
}

// arguments has NULL for a parameter that is not given.
func (s *Statement) arguments(parameters map[string]driver.Value) (args []driver.NamedValue) {
	for i, name := range s.Parameters {
		args = append(args, driver.NamedValue{Name: name, Ordinal: i + 1, Value: parameters[name]})
	}
	return args
}

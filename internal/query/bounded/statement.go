package bounded

import (
	"context"
	"database/sql/driver"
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
	// Tables are all that it opens.
	Tables []string
	// IsCompound says that an output can have further origins.
	IsCompound bool
}

// token matches a byte order mark, a comment, quoted text, a name, a parameter or any other character.
var token = regexp.MustCompile("(?s)\\x{FEFF}|--[^\n]*|/\\*.*?(?:\\*/|$)|'[^']*'?|\"[^\"]*\"?|`[^`]*`?|\\[[^\\]]*\\]?|[:@$?]?[\\w\\x{80}-\\x{10FFFF}]+|\\S")

// Words returns the tokens of some SQL in small letters, without comments and without the quotes of names.
func Words(sql string) (words []string) {
	for _, word := range token.FindAllString(sql, -1) {
		if !isComment(word) {
			words = append(words, strings.ToLower(strings.Trim(word, "\"`[]")))
		}
	}
	return words
}

// isComment also takes a byte order mark, which is a space to SQLite where a token begins.
func isComment(word string) bool {
	return word == "\uFEFF" || strings.HasPrefix(word, "--") || strings.HasPrefix(word, "/*")
}

// Combines reports whether a word can put the rows of several SELECTs in one column.
func Combines(word string) bool {
	return slices.Contains([]string{"union", "intersect", "except", "values"}, word)
}

// parameter leaves out :name(text), which is one token to SQLite whatever quotes the text has.
var parameter = regexp.MustCompile(`^:[A-Za-z]\w*(?:$|[^\w(])`)

// read finds the end of the statement, since SQLite would run a second one too.
func read(sql string) (*Statement, error) {
	if len(sql) > MaxSQL {
		return nil, faultAt(-1, "the statement is longer than the limit of %d KB", MaxSQL>>10)
	}
	if at := strings.IndexByte(sql, 0); at >= 0 {
		return nil, faultAt(at, "the statement has a NUL character")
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
			return nil, faultAt(span[0], "send one statement at a time")
		case !began && lower != "select" && lower != "with" && lower != "values":
			return nil, faultAt(span[0], "a statement must be one SELECT, which only reads")
		case strings.ContainsAny(word[:1], "@$?#"), word[0] == ':' && !parameter.MatchString(sql[span[0]:]):
			return nil, faultAt(span[0], "write the value itself here, or in a tool's file a parameter as :name")
		case word[0] == ':' && !slices.Contains(s.Parameters, word[1:]):
			s.Parameters = append(s.Parameters, word[1:])
		case Combines(lower):
			s.IsCompound = true
		}
		began, s.SQL = true, sql[:span[1]]
	}
	if !began {
		return nil, faultAt(-1, "the statement is empty")
	}
	return s, nil
}

// Prepare checks a statement, and runs nothing. A fault in it is an *Error.
func (c *Conn) Prepare(ctx context.Context, sql string) (*Statement, error) {
	s, err := read(sql)
	if err != nil {
		return nil, err
	}
	stop := c.interruptAtEnd(ctx)
	columns, err := c.conn.ColumnInfo(s.SQL)
	stop()
	if err != nil {
		return nil, c.explainError(ctx, sql, err)
	}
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
	namesInternal := slices.ContainsFunc(Words(s.SQL), func(word string) bool { return isInternal(strings.Trim(word, "'")) })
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

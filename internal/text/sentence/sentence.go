// Package sentence fills in the templates that say what an effect does.
//
// {expression} gives a value, {money expression} an amount, and
// {quote expression} somebody's text in quotes. {start expression} and
// {end expression} give the times that bound a span. {record} names the record, and
// {others} the request's fields that the template does not mention. A part in
// [brackets] is left out if one of its values is absent.
package sentence

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// Hidden stands for a value that must not be shown.
const Hidden = "[redacted]"

// maxText bounds one value, so that nobody's text can crowd out ours.
const maxText = 80

// A Template is a checked sentence.
type Template struct{ parts []part }

type part struct {
	optional bool
	pieces   []piece
}

type piece struct {
	style   style
	text    string
	program *expression.Program
}

type style string

const (
	literal style = "literal"
	plain   style = ""
	amount  style = "money"
	quoted  style = "quote"
	start   style = style(Start)
	end     style = style(End)
	record  style = "record"
	others  style = "others"
)

var token = regexp.MustCompile(`\{[^{}]*\}|[\[\]{}]|[^\[\]{}]+`)

// Parse reads a template, and has compile check each expression in it.
// compile also gets the byte at which the source starts, and reports its own faults.
func Parse(text string, compile func(source string, at int) *expression.Program) (*Template, error) {
	parts := []part{{}}
	for _, span := range token.FindAllStringIndex(text, -1) {
		tok := text[span[0]:span[1]]
		current := &parts[len(parts)-1]
		switch {
		case tok == "[" && !current.optional, tok == "]" && current.optional:
			parts = append(parts, part{optional: !current.optional})
		case len(tok) == 1 && strings.ContainsAny(tok, "[]{}"):
			return nil, fmt.Errorf("%q has no partner", tok)
		default:
			p := parsePiece(tok, func(source string) *expression.Program {
				return compile(source, span[0]+strings.LastIndex(tok, source))
			})
			current.pieces = append(current.pieces, p)
		}
	}
	if parts[len(parts)-1].optional {
		return nil, errors.New(`"[" has no partner`)
	}
	return &Template{parts}, nil
}

func parsePiece(tok string, compile func(string) *expression.Program) (p piece) {
	if !strings.HasPrefix(tok, "{") {
		return piece{style: literal, text: tok}
	}
	source := strings.TrimSpace(tok[1 : len(tok)-1])
	if s := style(source); s == record || s == others {
		return piece{style: s}
	}
	if word, rest, _ := strings.Cut(source, " "); slices.Contains([]style{amount, quoted, start, end}, style(word)) {
		p.style, source = style(word), rest
	}
	p.program = compile(source)
	return p
}

// Programs returns the template's expressions.
func (t *Template) Programs() (programs []*expression.Program) {
	for _, part := range t.parts {
		for _, p := range part.pieces {
			if p.program != nil {
				programs = append(programs, p.program)
			}
		}
	}
	return programs
}

// Values are what a template is filled with.
type Values struct {
	Scope expression.Scope
	// Record is the record's name, and Fields those of the request that matter.
	Record   string
	Fields   []string
	Currency money.Currency
	// Hides reports whether an expression's value must not be shown.
	Hides func(*expression.Program) bool
	// Instead stands for such a value. If it is "", the value counts as absent.
	Instead string
	// Absent stands for a value that is, outside brackets. If it is "", the sentence cannot be made.
	Absent string
}

// Fill returns the sentence, or false if a value that it needs is absent.
func (t *Template) Fill(v Values) (s Sentence, ok bool) {
	for _, part := range t.parts {
		filled := t.fillPart(part, v)
		if len(filled) < len(part.pieces) && !part.optional {
			return nil, false
		}
		for _, p := range filled {
			s = s.Add(p)
		}
	}
	return s, true
}

// fillPart returns nil if one of the values is absent.
func (t *Template) fillPart(part part, v Values) (filled []Part) {
	for _, p := range part.pieces {
		piece := Part{Text: t.fillPiece(p, v)}
		if !part.optional {
			piece.Text = cmp.Or(piece.Text, v.Absent)
		}
		if piece.Text == "" {
			return nil
		}
		if (p.style == start || p.style == end) && !v.Hides(p.program) {
			piece.Kind = Kind(p.style)
		}
		filled = append(filled, piece)
	}
	return filled
}

func (t *Template) fillPiece(p piece, v Values) string {
	switch p.style {
	case literal:
		return p.text
	case record:
		return v.Record
	case others:
		return t.unmentioned(v.Fields)
	}
	// An expression fails where the record was not read, which is as good as absent.
	value, _, err := p.program.Run(v.Scope)
	minor, whole := value.(int)
	switch {
	case err != nil || value == nil:
		return ""
	case v.Hides(p.program):
		return v.Instead
	case p.style == amount && whole:
		return v.Currency.Format(int64(minor))
	case p.style == start || p.style == end:
		return Line(Show(value))
	case p.style == quoted:
		return quote(Show(value))
	}
	if text, isText := value.(string); isText {
		return Word(text)
	}
	return Line(Show(value))
}

func (t *Template) unmentioned(fields []string) string {
	var words []string
	for _, field := range fields {
		mentions := func(p piece) bool { return p.program != nil && p.program.Reads("request", field) }
		if !slices.ContainsFunc(t.parts, func(part part) bool { return slices.ContainsFunc(part.pieces, mentions) }) {
			words = append(words, Line(strings.ReplaceAll(strings.TrimSuffix(field, "_minor"), "_", " ")))
		}
	}
	return List(words)
}

// Show writes a JSON value as plain text.
func Show(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []any:
		words := make([]string, len(value))
		for i, item := range value {
			words[i] = Show(item)
		}
		return List(words)
	}
	return string(jsonvalue.MustEncode(value))
}

// List joins words as in "a, b and c".
func List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// Line makes somebody's text one short line, without the characters that could
// hide or reorder the words around it.
func Line(text string) string {
	visible := strings.Map(func(r rune) rune {
		if IsBlank(r) {
			return ' '
		}
		return r
	}, text)
	return jsonvalue.Clip(strings.Join(strings.Fields(visible), " "), maxText)
}

// IsBlank reports whether a character shows as nothing.
func IsBlank(r rune) bool {
	const blankBraille = '\u2800'
	return r == blankBraille || unicode.IsSpace(r) || !unicode.IsGraphic(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func quote(text string) string { return `"` + Unquoted(Line(text)) + `"` }

// Unquoted leaves no mark inside a text that could pass for its end.
func Unquoted(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Quotation_Mark, r) {
			return '\''
		}
		return r
	}, text)
}

var oneWord = regexp.MustCompile(`^[\pL\pN@._+/•-]*$`)

// Word quotes a text unless it is one plain word, such as a SKU or an email.
func Word(text string) string {
	if line := Line(text); oneWord.MatchString(line) {
		return line
	}
	return quote(text)
}

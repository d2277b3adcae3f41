package expression

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// bareObject matches an object literal where expr expects a predicate's block.
var bareObject = regexp.MustCompile(`,\s*(\{)\s*["']?[\pL\w]+["']?\s*$`)

// syntaxProblem places a parser's error, and adds the usual cause.
func syntaxProblem(source string, err error) Problem {
	var located *file.Error
	if !errors.As(err, &located) {
		return Problem{Length: 1, Message: err.Error()}
	}
	runes := []rune(source)
	from := min(located.From, len(runes))
	p := Problem{Offset: from, Length: max(1, located.To-from), Message: located.Message}
	before, after := string(runes[:from]), string(runes[from:])
	brace := bareObject.FindStringSubmatchIndex(before)
	switch {
	case strings.TrimSpace(source) == "":
		p.Message = "the expression is empty"
	case strings.Contains(located.Message, "maximum allowed nodes"):
		p.Message = "the expression has more than 10,000 parts; shorten it"
	case strings.Contains(located.Message, "maximum allowed nesting"):
		p.Message = fmt.Sprintf("the expression is nested more than %d levels deep; flatten it", parser.MaxNesting)
	case brace != nil && strings.HasPrefix(after, ":"):
		p.Offset, p.Length = utf8.RuneCountInString(before[:brace[2]]), 1
		p.Message = "an object made for each item needs parentheses around it; write map(xs, ({a: #.a})), not map(xs, {a: #.a})"
	case strings.ContainsAny(located.Message, "“”‘’„«»"):
		p.Message += `; this is a typographic quote, so type a straight " or '`
	case strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "=="):
		p.Message += "; to compare, write =="
	case strings.HasPrefix(after, "{") && strings.HasSuffix(before, "$"):
		p.Message += "; an expression needs no ${ }, so write just args.id"
	case strings.HasPrefix(after, ":") && !strings.ContainsAny(before, "{?["):
		p.Message += "; an object goes in braces, with commas: {a: data.a, b: data.b}"
	case strings.HasPrefix(located.Message, "unexpected token Identifier"):
		p.Message += "; is a comma or an operator missing before it?"
	case strings.Contains(located.Message, "EOF"):
		p.Message = "the expression ends too early; check its brackets and quotes"
	}
	return p
}

// Package names has the one rule by which what a person typed is matched with a name.
package names

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold returns the same text for spellings that differ only in letter case, width,
// spacing, invisible characters, or the style of quotes and dashes.
func Fold(name string) string {
	if isCode(name) {
		return strings.ToLower(name)
	}
	return norm.NFKC.String(cases.Fold().String(Plain(name)))
}

// Plain is Fold with the letter case kept.
func Plain(name string) string {
	if isCode(name) {
		return name
	}
	// NFKC would turn an accent that stands for an apostrophe into two characters.
	plain := norm.NFKC.String(strings.Map(plainRune, name))
	return strings.Join(strings.Fields(plain), " ")
}

// isCode is true of most SKUs, of which one expression may match thousands within its time.
func isCode(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == '`' })
}

func plainRune(r rune) rune {
	switch {
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return -1
	case strings.ContainsRune("‘’‚‛ʼ´`′", r):
		return '\''
	case strings.ContainsRune("“”„‟″", r):
		return '"'
	case unicode.Is(unicode.Dash, r):
		return '-'
	}
	return r
}

// An Index finds rows by name. The zero value is empty.
type Index struct{ exact, folded map[string][]int }

// Add gives the row in a place one more name. Add the rows in order.
func (x *Index) Add(row int, name string) {
	if x.exact == nil {
		x.exact, x.folded = map[string][]int{}, map[string][]int{}
	}
	add := func(rows map[string][]int, key string) {
		if n := len(rows[key]); key != "" && (n == 0 || rows[key][n-1] != row) {
			rows[key] = append(rows[key], row)
		}
	}
	add(x.exact, Plain(name))
	add(x.folded, Fold(name))
}

// Find returns the places of the rows that have the name. Those in the same letter case win.
// More than one means that the name is ambiguous.
func (x *Index) Find(name string) []int {
	if rows := x.exact[Plain(name)]; rows != nil {
		return rows
	}
	return x.folded[Fold(name)]
}

// Trim removes the spaces and invisible characters around a name.
func Trim(name string) string {
	return strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || plainRune(r) < 0 })
}

// Pattern is for a search that takes _ for one character and % for any. It finds the text in any style of quotes.
func Pattern(text string) string {
	return strings.Map(func(r rune) rune {
		switch plain := plainRune(r); {
		case plain < 0:
			return '%'
		case plain != r || r == '\'' || r == '"' || r == '\u00a0':
			return '_'
		}
		return r
	}, Trim(text))
}

package toolfile

import (
	"iter"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// Span returns where n starts.
func (n *Node) Span() Span {
	length := len([]rune(n.yaml.Value))
	if n.yaml.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		length += 2
	}
	return Span{n.yaml.Line, n.yaml.Column, length}
}

// SpanAt returns where a character of a scalar's value stands in the file.
// Folding and indentation only change white space, so the value's k-th visible
// character is the source's k-th, in every style.
func (n *Node) SpanAt(offset, length int) Span {
	value := []rune(n.yaml.Value)
	skip := 0
	for _, r := range value[:max(0, min(offset, len(value)))] {
		if !unicode.IsSpace(r) {
			skip++
		}
	}
	// A place at the very end is shown on the last character.
	if strings.TrimSpace(string(value[max(0, min(offset, len(value))):])) == "" {
		skip--
	}
	for at := range n.visible() {
		if skip <= 0 {
			at.Length = length
			return at
		}
		skip--
	}
	return n.Span()
}

// pastProperties skips the anchors, tags and comment in front of a value.
func pastProperties(line []rune, column int) int {
	for inside := false; column < len(line); column++ {
		switch r := line[column]; {
		case r == ' ' || r == '\t':
			inside = false
		case inside || r == '&' || r == '!':
			inside = true
		case r == '#':
			return len(line)
		default:
			return column
		}
	}
	return column
}

// start returns where the scalar itself begins, past an anchor or tag, which
// may stand on a line of its own. The column counts from 0.
func (n *Node) start() (row, column int) {
	for row, column = n.yaml.Line, n.yaml.Column-1; row <= len(n.file.lines); row, column = row+1, 0 {
		line := n.file.characters(row)
		column = pastProperties(line, column)
		if column < len(line) {
			break
		}
	}
	return row, column
}

// visible yields the place of each visible character from the scalar's start on.
func (n *Node) visible() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		row, column := n.start()
		switch {
		case n.yaml.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
			row, column = row+1, 0
		case n.yaml.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
			column++
		}
		for ; row <= len(n.file.lines); row, column = row+1, 0 {
			line := n.file.characters(row)
			for column < len(line) {
				r, width := n.unescape(line[column:])
				if !unicode.IsSpace(r) && !yield(Span{row, column + 1, 1}) {
					return
				}
				column += width
			}
		}
	}
}

// unescape returns the character that source starts with, and how many it takes to write.
func (n *Node) unescape(source []rune) (r rune, width int) {
	switch {
	case n.yaml.Style&yaml.SingleQuotedStyle != 0 && source[0] == '\'':
		return '\'', 2
	case n.yaml.Style&yaml.DoubleQuotedStyle == 0 || source[0] != '\\':
		return source[0], 1
	case len(source) == 1:
		return ' ', 1
	}
	if strings.ContainsRune("_NLP", source[1]) {
		return ' ', 2 // YAML's own escapes for kinds of white space
	}
	escape := string(source[:min(10, len(source))])
	r, _, tail, err := strconv.UnquoteChar(escape, '"')
	if err != nil {
		return source[1], 2
	}
	return r, len(escape) - len(tail)
}

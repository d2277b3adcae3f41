package toolfile

import (
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
)

// The readers below report what is wrong and return a zero value, so that
// loading carries on and finds the rest. A nil Node reads as zero, silently.

// Entries reads a mapping with keys of the author's choosing.
func (n *Node) Entries(what string) []Entry {
	if n == nil {
		return nil
	}
	if !n.IsMapping() {
		n.Errorf("%s must hold \"field: value\" lines, indented under it", what)
	}
	return n.entries
}

// checkKeys wants the required keys to be there, and none that is not known.
func (n *Node) checkKeys(what string, required, known []string) {
	var meant []string
	for _, e := range n.Entries(what) {
		if !slices.Contains(known, e.Name) {
			e.Key.Errorf("unknown field %q in %s%s", e.Name, what, suggest.Hint(e.Name, known))
			meant = append(meant, suggest.Nearest(e.Name, known))
		}
	}
	for _, name := range required {
		if n.IsMapping() && n.Get(name) == nil && !slices.Contains(meant, name) {
			n.Errorf("%s lacks the field %q; add it", what, name)
		}
	}
}

// Items reads a list.
func (n *Node) Items(what string) []*Node {
	if n == nil {
		return nil
	}
	if n.yaml.Kind != yaml.SequenceNode {
		n.Errorf("%s must be a list, as in [a, b]", what)
	}
	return n.items
}

// Text reads text that is not empty.
func (n *Node) Text(what string) string {
	if n == nil {
		return ""
	}
	text := strings.TrimSpace(n.yaml.Value)
	if n.yaml.Tag == "!!null" && text != "" {
		n.Errorf("YAML reads %s as no value, but %s must be text; quote it", text, what)
		return ""
	}
	if n.yaml.Kind != yaml.ScalarNode || text == "" {
		n.Errorf("%s must be text, and not empty", what)
		return ""
	}
	n.warnIfCut()
	return text
}

// comment returns the comment that ends a plain scalar, and its place.
func (n *Node) comment() (string, Span) {
	if n.yaml.Kind != yaml.ScalarNode || n.yaml.Style != 0 {
		return "", Span{}
	}
	end := Span{n.yaml.Line, n.yaml.Column - 1, 1}
	if n.yaml.Value != "" {
		end = n.SpanAt(len([]rune(n.yaml.Value))-1, 1)
	}
	line := n.file.characters(end.Line)
	rest := line[min(max(0, end.Column), len(line)):]
	gap := slices.IndexFunc(rest, func(r rune) bool { return r != ' ' && r != '\t' })
	if gap < 0 || rest[gap] != '#' {
		return "", Span{}
	}
	return string(rest[gap:]), Span{end.Line, end.Column + 1 + gap, len(rest) - gap}
}

func (n *Node) warnIfCut() {
	if comment, at := n.comment(); len(comment) > 1 && !strings.ContainsAny(comment[1:2], " \t#") {
		n.file.Report(at, Warning, "YAML reads this as a comment and cuts the text here; quote the text, or put a space after # if it is a comment")
	}
}

// Expression reads the source of an expression.
func (n *Node) Expression(what string) (source string, ok bool) {
	if n == nil {
		return "", false
	}
	source = n.yaml.Value
	comment, at := n.comment()
	unclosed := strings.Count(source, "(") > strings.Count(source, ")")
	switch {
	case comment != "" && (unclosed || strings.HasPrefix(comment, "#.")):
		n.file.Report(at, Error, "YAML reads # as the start of a comment and cuts the expression here; write \"%s: |\" and, indented on the next line, %s",
			what, strings.TrimSpace(source+" "+comment))
	case n.yaml.Kind != yaml.ScalarNode:
		n.Errorf("%s must be an expression, but YAML reads this as its own object or list; write \"%s: |\" and the expression, indented, on the next line", what, what)
	case n.dropsBang():
		// Reported when the file was parsed; what is left would only mislead.
	case n.yaml.Tag == "!!timestamp":
		n.Errorf("%s is an expression, so this date would be a subtraction; write '\"%s\"'", what, source)
	case strings.TrimSpace(source) == "":
		n.Errorf("%s needs an expression, such as args.id", what)
	default:
		return source, true
	}
	return "", false
}

// Bool reads true or false. ok is false when the key is absent or wrong.
func (n *Node) Bool(what string) (value, ok bool) {
	if n == nil {
		return false, false
	}
	word := strings.ToLower(strings.TrimSpace(n.yaml.Value))
	if word != "true" && word != "false" {
		n.Errorf("%s must be true or false", what)
		return false, false
	}
	return word == "true", true
}

var (
	jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
	separators = strings.NewReplacer("_", "", "+", "")
)

// Value reads any JSON value. Dates stay text, and a number that YAML reads in
// its own way, like 0123, is an error.
func (n *Node) Value() any { return n.tree((*Node).scalar) }

// AsWritten is Value with each scalar as its text, so that it reports nothing.
func (n *Node) AsWritten() any {
	return n.tree(func(scalar *Node) any { return scalar.yaml.Value })
}

func (n *Node) tree(scalar func(*Node) any) any {
	if n == nil {
		return nil
	}
	switch n.yaml.ShortTag() {
	case "!!map":
		object := make(map[string]any, len(n.entries))
		for _, e := range n.entries {
			object[e.Name] = e.Value.tree(scalar)
		}
		return object
	case "!!seq":
		list := make([]any, len(n.items))
		for i, item := range n.items {
			list[i] = item.tree(scalar)
		}
		return list
	}
	return scalar(n)
}

func (n *Node) scalar() any {
	switch n.yaml.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(n.yaml.Value, "true")
	case "!!int", "!!float":
		return n.number()
	}
	n.warnIfCut()
	return n.yaml.Value
}

func (n *Node) number() any {
	text := separators.Replace(n.yaml.Value)
	if !jsonNumber.MatchString(text) {
		n.Errorf("%s can be read in more than one way; write a plain decimal number, or quote it as text", n.yaml.Value)
		return 0
	}
	value, err := jsonvalue.Number(text)
	if err != nil {
		n.Errorf("%v", err)
		return 0
	}
	return value
}

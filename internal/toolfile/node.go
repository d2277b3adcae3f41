package toolfile

import (
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

const blockHint = `put it on its own line under a bar, as in "result: |"`

// A Node is a YAML value with aliases and merge keys resolved. Its methods
// accept nil, which stands for a key that is not there.
type Node struct {
	file    *File
	yaml    *yaml.Node
	entries []Entry
	items   []*Node
}

// An Entry is one key of a mapping.
type Entry struct {
	Name       string
	Key, Value *Node
}

func (f *File) build(y *yaml.Node, depth int) *Node {
	n := &Node{file: f, yaml: y}
	if f.nodes > maxNodes {
		return n
	}
	// Long text counts too: an alias repeats it.
	if f.nodes += 1 + len(y.Value)/16; f.nodes > maxNodes || depth > jsonvalue.MaxDepth {
		if depth > jsonvalue.MaxDepth {
			n.Errorf("this is nested more than %d levels deep; flatten it, and let no *alias stand inside its own anchor", jsonvalue.MaxDepth)
		} else {
			n.Errorf("with its aliases written out, the file holds more than %d values; repeat this less often", maxNodes)
		}
		f.nodes = maxNodes + 1
		return n
	}
	switch y.Kind {
	case yaml.AliasNode:
		return f.build(y.Alias, depth)
	case yaml.SequenceNode:
		for _, item := range y.Content {
			n.items = append(n.items, f.build(item, depth+1))
		}
	case yaml.MappingNode:
		n.buildEntries(depth)
	default:
	}
	if n.dropsBang() {
		n.Errorf("YAML reads the leading ! as a tag and drops it; write \"not\" in its place, or %s", blockHint)
	}
	return n
}

// dropsBang reports whether YAML took a negation for a tag. A lone ! leaves no
// trace in the node, so the source is asked.
func (n *Node) dropsBang() bool {
	if n.yaml.Style&yaml.TaggedStyle != 0 {
		return !slices.Contains([]string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq"}, n.yaml.Tag)
	}
	// Unquoted text cannot start with ! itself.
	line := n.file.characters(n.yaml.Line)
	return n.yaml.Kind == yaml.ScalarNode && n.yaml.Column <= len(line) && line[n.yaml.Column-1] == '!'
}

func (n *Node) buildEntries(depth int) {
	var inherited []Entry
	lines := map[string]int{}
	for pair := range slices.Chunk(n.yaml.Content, 2) {
		key, value := n.file.build(pair[0], depth+1), n.file.build(pair[1], depth+1)
		name := key.yaml.Value
		switch {
		case key.yaml.Tag == "!!merge":
			for _, from := range append([]*Node{value}, value.items...) {
				inherited = append(inherited, from.entries...)
			}
		case key.yaml.Kind != yaml.ScalarNode:
			key.Errorf("a field's name must be plain text; if this is an expression, %s", blockHint)
		case lines[name] != 0:
			key.Errorf("the field %q is given twice, first on line %d; remove one", name, lines[name])
		default:
			lines[name] = key.yaml.Line
			n.entries = append(n.entries, Entry{name, key, value})
		}
	}
	for _, e := range inherited {
		if lines[e.Name] == 0 {
			lines[e.Name] = e.Key.yaml.Line
			n.entries = append(n.entries, e)
		}
	}
}

// Errorf reports an error at n.
func (n *Node) Errorf(format string, args ...any) { n.file.Report(n.Span(), Error, format, args...) }

// Warnf reports a warning at n.
func (n *Node) Warnf(format string, args ...any) { n.file.Report(n.Span(), Warning, format, args...) }

// Report adds a finding at a part of a scalar's value, in characters.
func (n *Node) Report(offset, length int, severity Severity, message string) {
	n.file.Report(n.SpanAt(offset, length), severity, "%s", message)
}

// HasError reports whether one stands at n already, which a second would only follow from.
func (n *Node) HasError() bool {
	return slices.ContainsFunc(n.file.Findings, func(f Finding) bool {
		return !f.Warning && f.Line == n.yaml.Line && f.Column == n.yaml.Column
	})
}

// FileName is that of the file which n is in.
func (n *Node) FileName() string { return n.file.Name }

// IsMapping reports whether n holds keys.
func (n *Node) IsMapping() bool { return n != nil && n.yaml.Kind == yaml.MappingNode }

// IsList reports whether n holds items.
func (n *Node) IsList() bool { return n != nil && n.yaml.Kind == yaml.SequenceNode }

func (n *Node) entry(name string) Entry {
	if n != nil {
		for _, e := range n.entries {
			if e.Name == name {
				return e
			}
		}
	}
	return Entry{}
}

// Get returns the value of a key, or nil.
func (n *Node) Get(name string) *Node { return n.entry(name).Value }

// Key returns the key itself, or nil.
func (n *Node) Key(name string) *Node { return n.entry(name).Key }

// Find follows a path as far as it exists. With key it ends on the last key, not its value.
func (n *Node) Find(path []string, key bool) *Node {
	for i, step := range path {
		next := n.Get(step)
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(n.items) {
			next = n.items[index]
		} else if next != nil && key && i == len(path)-1 {
			next = n.Key(step)
		}
		if next == nil {
			break
		}
		n = next
	}
	return n
}

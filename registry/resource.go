package registry

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

// A Resource gives a tool that reads a URI. Reading it is a call of the first of Tools that the caller has.
type Resource struct {
	Name, Title, Description, File string
	// URI may have placeholders, each of which is an argument of the tool.
	URI   string
	Tools []string

	pattern *regexp.Regexp
}

var (
	resourceURI = regexp.MustCompile(`^[a-z][a-z0-9+.-]*://[\w.~-]+(/([\w.~-]+|\{\w+\}))*$`)
)

func (l *loader) loadResource() {
	resourceForm.Check(l.root, "a resource")
	uri := l.root.Get("uri")
	r := &Resource{
		Name: l.name(), Title: l.root.Get("title").Text("title"), Description: l.root.Get("description").Text("description"),
		File: l.file.Name, URI: uri.Text("uri"),
	}
	l.resource = r
	names := placeholdersIn(r.URI)
	if r.URI != "" && (!resourceURI.MatchString(r.URI) || len(sortedSet(names)) < len(names)) {
		uri.Errorf("a uri reads like gocommerce://orders/{id}: after the first part, each is a plain word or one {argument}, named once")
		r.URI = ""
	}
	r.pattern = regexp.MustCompile("^" + regexp.MustCompile(`\\\{\w+\\\}`).ReplaceAllString(regexp.QuoteMeta(r.URI), `([^/?#]+)`) + "$")
}

// IsTemplate reports whether the URI has placeholders.
func (r *Resource) IsTemplate() bool { return strings.Contains(r.URI, "{") }

// match returns the tool's arguments for a URI, or nil if it is another resource's.
func (r *Resource) match(uri string) map[string]any {
	parts := r.pattern.FindStringSubmatch(uri)
	if parts == nil {
		return nil
	}
	arguments := map[string]any{}
	for i, name := range placeholdersIn(r.URI) {
		value, err := url.PathUnescape(parts[i+1])
		if err != nil {
			return nil
		}
		arguments[name] = value
	}
	return arguments
}

// place is the URI without the names of its placeholders. Two resources cannot have the same.
func (r *Resource) place() string { return placeholder.ReplaceAllString(r.URI, "{…}") }

// misfits says how the URI differs from the tool's arguments.
func (r *Resource) misfits(t *Tool) (faults []string) {
	if r.URI == "" {
		return nil
	}
	names := placeholdersIn(r.URI)
	for _, name := range names {
		if !t.Arguments.Declares(name) {
			return []string{fmt.Sprintf("%s has no argument %q%s", t.Name, name, suggest.Hint(name, t.Arguments.Names()))}
		}
	}
	for _, name := range t.Arguments.Names() {
		isUnnamed := func(f Find) bool { return f.ID == name && f.Required && !slices.Contains(names, f.By) }
		if !slices.Contains(names, name) && (t.Arguments.Requires(name) || slices.ContainsFunc(t.Finds, isUnnamed)) {
			faults = append(faults, fmt.Sprintf("%s needs the argument %s; add {%[2]s} to the uri", t.Name, name))
		}
	}
	return faults
}

func (l *loader) checkResourceTool(node *toolfile.Node, t *Tool) {
	if t.Mutating {
		node.Errorf("%s changes the store, and a resource may only read", t.Name)
	}
	for _, fault := range l.resource.misfits(t) {
		l.root.Get("uri").Errorf("%s", fault)
	}
}

package registry

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

// A Fingerprint changes whenever a load could give another result.
type Fingerprint [sha256.Size]byte

// FingerprintOf reads the tool files as Load would. It goes by content, since
// times and sizes survive some ways of updating a folder.
func FingerprintOf(files fs.FS) Fingerprint {
	paths, findings := listFiles(files, "")
	all := []byte(findings.String())
	for _, path := range paths {
		data, err := readFile(files, path)
		all = fmt.Appendf(all, "%q %x %v\n", path, sha256.Sum256(data), err)
	}
	return sha256.Sum256(all)
}

// behaviourOf hashes a tool's file without what only readers and tests see.
func behaviourOf(root *toolfile.Node) string {
	file, _ := root.AsWritten().(map[string]any)
	for _, key := range []string{"title", "description", "tests"} {
		delete(file, key)
	}
	dropDescriptions(file["arguments"])
	return jsonvalue.Hash(file)
}

// Definition changes whenever the tool's file does, or that of a service which it reaches.
func (t *Tool) Definition() string { return t.Source + t.RestsOn }

// IsAsReleased reports whether nothing but an upgrade can have changed the tool.
func (t *Tool) IsAsReleased() bool { return t.Builtin && t.RestsOn == "" }

// Services returns all that the tool reaches, also through its effects, by name.
func (t *Tool) Services() (services []*Contract) {
	for _, r := range t.Requests() {
		if r != nil && r.Service != nil {
			services = append(append(services, r.Service), r.Service.Related()...)
		}
	}
	for _, f := range t.Finds {
		services = append(services, f.Service)
	}
	slices.SortFunc(services, func(a, b *Contract) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(services)
}

func (t *Tool) restOnServices() {
	var changed []any
	for _, s := range t.Services() {
		if s.Changed != "" {
			changed = append(changed, s.Changed)
		}
	}
	if changed != nil {
		t.RestsOn = jsonvalue.Hash(changed...)
		t.Behaviour += t.RestsOn
	}
}

// dropDescriptions leaves an argument of that name, which is no text.
func dropDescriptions(schema any) {
	fields, _ := schema.(map[string]any)
	if _, isText := fields["description"].(string); isText {
		delete(fields, "description")
	}
	for _, field := range fields {
		dropDescriptions(field)
	}
}

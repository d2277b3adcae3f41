package store

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An Entry is a service of the store. One that is made of several routes has no Endpoint.
type Entry struct {
	service.Service
	Endpoint
	Traits
	// Node is the declaration, if that is in one of the operator's files.
	Node *toolfile.Node
	// Changed is a hash of what the service does. It is "" if that is what the built-in one does.
	Changed string

	declared *declaration
	madeOf   []string
}

// Traits are what a service declares beyond a service.Service.
type Traits struct {
	Query  mask.Query
	RowsOf string
	Module string
	Order  paging.Order
	// Search answers one that the store must not see. It is set once the service is bound to a client.
	Search func(context.Context, *mask.Search) (service.Reply, error)
	// Parts has a hash of each part but the refusals and holds. It is nil unless a file has changed the service.
	Parts map[string]string
	// Shadows names another, built-in service whose route this one is, or could become.
	Shadows string
}

// A Catalogue is what some service files declare.
type Catalogue struct {
	// Entries are by name, and not yet bound to a client.
	Entries []Entry
	records *records
	tables  Tables
	// texts are those of the built-in files.
	texts []string
}

// Builtin returns the catalogue that every folder has.
var Builtin = sync.OnceValue(func() *Catalogue {
	folder := gocommercemcp.Tools()
	paths, _ := fs.Glob(folder, "services/*.yaml") // the pattern is valid
	files, read := make([]*toolfile.File, len(paths)), make([]serviceFile, len(paths))
	var group sync.WaitGroup
	for i, path := range paths {
		group.Go(func() {
			text, _ := fs.ReadFile(folder, path) // it is embedded
			files[i] = toolfile.Parse(path, text)
			read[i] = readServiceFile(files[i].Root)
		})
	}
	group.Wait()
	c := (&Catalogue{records: new(records)}).with(read)
	for _, file := range files {
		if file.Findings.Errors() > 0 {
			panic(fmt.Sprintf("the built-in services are broken:\n%s", file.Findings))
		}
		c.texts = append(c.texts, file.Text)
	}
	// Their trees would stay in memory for as long as the process runs.
	for i := range c.Entries {
		c.Entries[i].Node, c.Entries[i].declared.node = nil, nil
	}
	c.records.forgetNodes()
	return c
})

// IsBuiltinFile reports whether a service file says just what a built-in one does, and so adds nothing.
func IsBuiltinFile(text []byte) bool { return slices.Contains(Builtin().texts, string(text)) }

// IsBuiltinName reports whether every folder has a service of the store with that name.
func IsBuiltinName(name string) bool {
	for _, d := range derived() {
		if d.name == name {
			return true
		}
	}
	return Builtin().Entry(name) != nil
}

// WithFiles returns the built-in catalogue with an operator's service files, and reports what is wrong in them.
func WithFiles(roots []*toolfile.Node) *Catalogue {
	builtin := Builtin()
	if len(roots) == 0 {
		return builtin
	}
	var files []serviceFile
	for _, root := range roots {
		files = append(files, readServiceFile(root))
	}
	c := builtin.with(files)
	c.records.check(builtin.records)
	for i, e := range c.Entries {
		if original := builtin.Entry(e.Name); original == nil || !e.behavesLike(*original) {
			c.Entries[i].Changed, c.Entries[i].Parts, c.Entries[i].Shadows = e.behaviour(), e.parts(), e.shadows()
		}
		if e.Node != nil {
			c.Entries[i].check()
			c.warnOfTwin(c.Entries[i])
		}
	}
	return c
}

// with returns c with the files' records and services, in place of any of the same name.
func (c *Catalogue) with(files []serviceFile) *Catalogue {
	merged := &Catalogue{records: c.records.with(files), tables: c.tables.with(files)}
	byName := map[string]*declaration{}
	for _, e := range c.Entries {
		byName[e.Name] = e.declared
	}
	for _, file := range files {
		for _, d := range file.services {
			if earlier := byName[d.Name]; earlier != nil && earlier.node != nil {
				d.node.Get("name").Errorf("the name %q is taken by %s; rename one of them", d.Name, earlier.node.FileName())
				continue
			}
			byName[d.Name] = d
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		merged.Entries = append(merged.Entries, byName[name].entry(merged.records))
	}
	return merged
}

// Entry returns the one of that name, or nil.
func (c *Catalogue) Entry(name string) *Entry {
	at, found := slices.BinarySearchFunc(c.Entries, name, func(e Entry, name string) int { return cmp.Compare(e.Name, name) })
	if !found {
		return nil
	}
	return &c.Entries[at]
}

// Services returns the entries, and the services that are made of several, calling through client.
// A nil Client gives services that can be checked but not called.
func (c *Catalogue) Services(client *Client) []Entry {
	entries := slices.Clone(c.Entries)
	for i, e := range entries {
		entries[i].Call = client.serve(e)
		entries[i].Search = func(ctx context.Context, s *mask.Search) (service.Reply, error) {
			return client.search(ctx, &entries[i], s)
		}
	}
	for _, d := range derived() {
		if c.Entry(d.name) == nil {
			entries = append(entries, d.entry(client, c.records))
		}
	}
	return entries
}

// serve adds to a route what its declaration asks of this server.
func (c *Client) serve(e Entry) call {
	serve, d := c.caller(e.Endpoint), e.declared
	if d.Searches != nil {
		serve = withLooseSearch(serve, e.Query)
	}
	if d.Spellings != nil {
		serve = c.withSpellings(e, paging.List{Call: serve, Order: e.Order}, d.Spellings)
	}
	if d.Unions != nil {
		serve = d.Unions.over(serve)
	}
	if d.Days {
		serve = c.inShopDays(serve, d.fields()["tz"] != nil)
	}
	if slices.Contains(d.Unsent, linesOffset) {
		serve = withLinesInPages(serve)
	}
	return serve
}

func (c *Client) caller(e Endpoint) call {
	return func(ctx context.Context, input map[string]any) (service.Reply, error) {
		return c.Call(ctx, e, input)
	}
}

package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A catalogue holds all that a file may bind.
type catalogue struct {
	// contracts compiles each service once, when it is first needed.
	contracts map[string]func() (*Contract, error)
	declared  *store.Catalogue
	measures  measure.Table
	tables    func() *query.Schema
	// rights and holds are all that the services name.
	rights, holds []string
	// hasOwn says that a file or the program has added or replaced a service.
	hasOwn bool
	// broken names the services whose own files have their faults.
	broken map[string]bool
	client *store.Client
}

// newCatalogue takes the folder's services and measures, and reports their faults in their files.
func newCatalogue(opts Options, client *store.Client, files []*loader) (*catalogue, Findings) {
	cat := &catalogue{
		contracts: map[string]func() (*Contract, error){},
		declared:  declaredServices(files),
		measures:  declaredMeasures(files),
		rights:    append(store.Rights(), opts.Rights...),
		broken:    map[string]bool{},
		client:    client,
	}
	cat.hasOwn = len(opts.Services) > 0 || cat.declared != store.Builtin()
	shared := new(sharedSchemas)
	for _, s := range self.Services() {
		cat.add(s, shared.contract)
	}
	for _, e := range cat.declared.Services(client) {
		cat.add(e.Service, func(service.Service) (*Contract, error) { return cat.contractOf(e, shared) })
	}
	findings := cat.addOwn(opts.Services)
	cat.checkDeclared(files)
	if cat.tables = sync.OnceValue(cat.readTables); cat.hasOwn {
		cat.tables()
	}
	cat.rights = sortedSet(cat.rights)
	return cat, findings
}

func (cat *catalogue) contractOf(e store.Entry, shared *sharedSchemas) (*Contract, error) {
	c, err := shared.contract(e.Service)
	if err != nil {
		return nil, err
	}
	c.Traits, c.Route, c.Routes, c.Changed = e.Traits, e.Endpoint, e.Routes(), e.Changed
	if e.Node != nil {
		c.File = e.Node.FileName()
	}
	// The same figure means something else in another unit.
	if c.Changed != "" && c.Effect != nil {
		for _, name := range slices.Sorted(maps.Keys(c.Effect.Measures)) {
			c.Changed += ":" + string(cat.measures.Of(measure.Name(name)).Unit)
		}
	}
	return c, nil
}

func (cat *catalogue) find(name string) (*Contract, error) {
	if cat.contracts[name] == nil {
		return nil, fmt.Errorf("unknown service %q%s", name, suggest.HintKey(name, cat.contracts))
	}
	return cat.contracts[name]()
}

// all leaves out a service whose schemas are broken.
func (cat *catalogue) all() (contracts []*Contract) {
	for _, name := range slices.Sorted(maps.Keys(cat.contracts)) {
		if c, err := cat.find(name); err == nil {
			contracts = append(contracts, c)
		}
	}
	return contracts
}

// add replaces any service of the same name.
func (cat *catalogue) add(s service.Service, compile func(service.Service) (*Contract, error)) {
	cat.rights = append(cat.rights, s.Rights...)
	for _, hold := range cmp.Or(s.Effect, new(service.Effect)).Holds {
		cat.holds = append(cat.holds, hold.Name)
	}
	cat.contracts[s.Name] = sync.OnceValues(func() (*Contract, error) {
		c, err := compile(s)
		if err == nil && s.Effect != nil {
			c.related = cat.find
			c.effect = sync.OnceValues(func() (*Effect, error) {
				e, faults := compileEffect(c, cat)
				if err := faults.err(); err != nil {
					return nil, err
				}
				return e, nil
			})
		}
		return c, err
	})
}

// addOwn checks a program's own services now.
func (cat *catalogue) addOwn(services []service.Service) (findings Findings) {
	report := func(name string, err error) {
		findings = append(findings, general(fmt.Sprintf("service %q", name), "%v", err))
	}
	var added []string
	for _, s := range services {
		inFile := cat.declared.Entry(s.Name)
		switch err := s.Check(); {
		case err != nil:
			report(s.Name, err)
		case slices.Contains(added, s.Name):
			report(s.Name, errors.New("another service has this name; choose a different one"))
		case inFile != nil && inFile.Node != nil && inFile.Changed != "":
			inFile.Node.Get("name").Errorf("the program has a service of this name; choose a different one")
		default:
			added = append(added, s.Name)
			cat.add(s, NewContract)
		}
	}
	for _, name := range added {
		// A file that binds a broken contract reports that itself.
		if c, err := cat.find(name); err == nil {
			if _, err := c.CompiledEffect(); err != nil {
				report(name, err)
			}
		}
	}
	return findings
}

func (cat *catalogue) shop(ctx context.Context) (Shop, error) {
	settings, err := cat.client.Settings(ctx)
	return Shop(settings), err
}

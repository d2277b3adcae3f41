package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A catalogue holds all that a file may bind.
type catalogue struct {
	// contracts compiles each service once, when it is first needed.
	contracts map[string]func() (*Contract, error)
	// rights and holds are all that the services name.
	rights, holds []string
	client        *store.Client
}

func newCatalogue(opts Options, client *store.Client) (*catalogue, Findings) {
	cat := &catalogue{
		contracts: map[string]func() (*Contract, error){},
		rights:    append(store.Rights(), opts.Rights...),
		client:    client,
	}
	shared, traits := new(replyTypes), store.AllTraits()
	onStore := func(s service.Service) (*Contract, error) {
		c, err := shared.contract(s)
		if err == nil {
			c.onStore, c.Traits = true, traits[s.Name]
		}
		return c, err
	}
	for _, s := range client.Services() {
		cat.add(s, onStore)
	}
	for _, s := range self.Services() {
		cat.add(s, shared.contract)
	}
	findings := cat.addOwn(opts.Services)
	cat.rights = sortedSet(cat.rights)
	return cat, findings
}

func (cat *catalogue) find(name string) (*Contract, error) {
	if cat.contracts[name] == nil {
		return nil, fmt.Errorf("unknown service %q%s", name, suggest.HintKey(name, cat.contracts))
	}
	return cat.contracts[name]()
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
			c.effect = sync.OnceValues(func() (*Effect, error) { return compileEffect(c, cat.find) })
		}
		return c, err
	})
}

// addOwn checks a program's own services now. A test checks the store's.
func (cat *catalogue) addOwn(services []service.Service) (findings Findings) {
	report := func(name string, err error) {
		findings = append(findings, general(fmt.Sprintf("service %q", name), "%v", err))
	}
	var added []string
	for _, s := range services {
		if err := s.Check(); err != nil {
			report(s.Name, err)
		} else if slices.Contains(added, s.Name) {
			report(s.Name, errors.New("another service has this name; choose a different one"))
		} else {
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

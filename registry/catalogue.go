package registry

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// contracts compiles each service once, when it is first needed.
type contracts map[string]func() (*Contract, error)

func (cs contracts) find(name string) (*Contract, error) {
	if cs[name] == nil {
		return nil, fmt.Errorf("unknown service %q%s", name, suggest.HintKey(name, cs))
	}
	return cs[name]()
}

// add registers s, whose effect may name the services of cs.
func (cs contracts) add(s service.Service, compile func(service.Service) (*Contract, error)) {
	cs[s.Name] = sync.OnceValues(func() (*Contract, error) {
		c, err := compile(s)
		if err == nil && s.Effect != nil {
			c.related = cs.find
			c.effect = sync.OnceValues(func() (*Effect, error) { return compileEffect(c, cs.find) })
		}
		return c, err
	})
}

// A catalogue holds all that a file may bind.
type catalogue struct {
	// store has the services that come with this server. In contracts, a program's
	// own service hides one of that name, which a later release may have added.
	store, contracts contracts
	// forBuiltin is the other way round, since those files were written for ours.
	forBuiltin contracts
	rights     []string
	client     *store.Client
}

func (cat *catalogue) shop(ctx context.Context) (Shop, error) {
	settings, err := cat.client.Settings(ctx)
	return Shop(settings), err
}

func newCatalogue(opts Options, client *store.Client) (*catalogue, Findings) {
	cat := &catalogue{store: contracts{}, rights: append(store.Rights(), opts.Rights...), client: client}
	traits := store.AllTraits()
	shared := new(replyTypes)
	onStore := func(s service.Service) (*Contract, error) {
		c, err := shared.contract(s)
		if err == nil {
			c.onStore, c.Traits = true, traits[s.Name]
		}
		return c, err
	}
	for _, s := range client.Services() {
		cat.store.add(s, onStore)
		cat.rights = append(cat.rights, s.Rights...)
	}
	for _, s := range self.Services() {
		cat.store.add(s, shared.contract)
	}
	cat.contracts = maps.Clone(cat.store)
	findings := cat.addOwn(opts.Services)
	cat.rights = sortedSet(cat.rights)
	cat.forBuiltin = maps.Clone(cat.contracts)
	maps.Copy(cat.forBuiltin, cat.store)
	return cat, findings
}

// addOwn checks a program's own services now. A test checks the store's.
func (cat *catalogue) addOwn(services []service.Service) (findings Findings) {
	report := func(name string, severity toolfile.Severity, message string) {
		findings = append(findings, Finding{File: fmt.Sprintf("service %q", name), Warning: severity == toolfile.Warning, Message: message})
	}
	var added []string
	for _, s := range services {
		if err := s.Check(); err != nil {
			report(s.Name, toolfile.Error, err.Error())
			continue
		}
		if slices.Contains(added, s.Name) {
			report(s.Name, toolfile.Error, "another service has this name; choose a different one")
			continue
		}
		if cat.store[s.Name] != nil {
			report(s.Name, toolfile.Warning, "the store has a service of this name too; your tool files get yours, so rename it if you want to bind both")
		}
		added = append(added, s.Name)
		cat.contracts.add(s, NewContract)
		cat.rights = append(cat.rights, s.Rights...)
	}
	for _, name := range added {
		// A file that binds a broken contract reports that itself.
		if c, err := cat.contracts.find(name); err == nil {
			if _, err := c.CompiledEffect(); err != nil {
				report(name, toolfile.Error, err.Error())
			}
		}
	}
	return findings
}

// Package admin has what people do to agents and their calls, and who may do it.
// The console, the command line and server.Server only decode and print.
//
// A refusal is a *service.Error. Any other error is a fault of the database.
package admin

import (
	"context"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/notice"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An Admin acts on one trail.
type Admin struct {
	Trail   *audit.Trail
	Ledger  *ledger.Ledger
	Keyring *auth.Keyring
	// Tools returns the loaded set. Only a person without every right needs it.
	Tools func(context.Context) *registry.Set
	// Auth and Dispatcher are needed to review, run or undo a call.
	Auth       *auth.Authenticator
	Dispatcher *dispatcher.Dispatcher
	// Notices is needed to send a test notice.
	Notices *notice.Sender
}

// New returns one that can do all that needs neither tools nor the store.
func New(t *audit.Trail) *Admin {
	return &Admin{Trail: t, Ledger: ledger.New(t), Keyring: auth.NewKeyring(t)}
}

// IsPerson reports whether a caller may act at all.
func IsPerson(c service.Caller) bool { return c.Kind == service.KindUser || c.Kind == service.KindCLI }

// ErrNoPerson refuses an act of a token or an agent.
var ErrNoPerson = auth.Forbidden("that takes a person, signed in to the store or at the command line, and not a token or an agent key")

// require refuses anybody but a person who holds the rights. what names the act.
func require(by service.Caller, rights []string, what string) error {
	if !IsPerson(by) {
		return ErrNoPerson
	}
	for _, right := range rights {
		if !by.Has(right) {
			return auth.Forbidden("%s lacks the right %s, which %s needs", by.ID, right, what)
		}
	}
	return nil
}

func actorOf(by auth.Caller) audit.Actor { return audit.Actor{ID: by.ID, Transport: by.Transport} }

// requireForTools is require for the rights of the picked tools, of all that could run on this store.
// It ignores this server's --read-only, --rights and --disable, since other servers may share the trail.
func (a *Admin) requireForTools(ctx context.Context, by service.Caller, what string, pick func(*registry.Tool) bool) error {
	if by.AllRights {
		return require(by, nil, what)
	}
	tools := a.Tools(ctx)
	var rights []string
	for _, t := range tools.Everything().InStore(ctx).Served() {
		inProfile := slices.ContainsFunc(tools.Profiles(), func(p *registry.Profile) bool { return p.Has(t.Name) })
		if (inProfile || !slices.Contains(tools.Off(), t.Toolset)) && pick(t) {
			rights = append(rights, t.Rights...)
		}
	}
	slices.Sort(rights)
	return require(by, rights, what)
}

func isWriter(t *registry.Tool) bool { return t.Mutating }

package admin

import (
	"context"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Pause lets any person stop the writes of a key, or of auth.Everyone.
func (a *Admin) Pause(ctx context.Context, by auth.Caller, name string) error {
	if err := require(by.Caller, nil, ""); err != nil {
		return err
	}
	return a.Keyring.Pause(ctx, name, by)
}

// Resume is for the only person who paused the writes. Others need the rights that they
// would set to work, and cannot overrule somebody who holds more than they do.
func (a *Admin) Resume(ctx context.Context, by auth.Caller, name string) error {
	_, check, err := a.resumeCheck(ctx, by.Caller, name)
	if err != nil {
		return err
	}
	return a.Keyring.Resume(ctx, name, actorOf(by), check)
}

// MayResume says why a caller cannot end the present pause, or returns nil.
func (a *Admin) MayResume(ctx context.Context, by service.Caller, name string) error {
	paused, check, err := a.resumeCheck(ctx, by, name)
	if err != nil {
		return err
	}
	pausers, err := a.Keyring.Pausers(ctx, paused)
	if err != nil {
		return err
	}
	return check(pausers)
}

// resumeCheck asks the store all that it needs first, so that check can run in a transaction.
func (a *Admin) resumeCheck(ctx context.Context, by service.Caller, name string) (paused string, check func([]auth.Pauser) error, err error) {
	if err := require(by, nil, ""); err != nil {
		return "", nil, err
	}
	paused, atStake := auth.Everyone, isWriter
	if name != auth.Everyone {
		key, err := a.Keyring.Key(ctx, name)
		if err != nil {
			return "", nil, err
		}
		paused, atStake = key.CallerID(), a.usableBy(ctx, *key)
	}
	const what = "ending somebody else's pause"
	lack := a.requireForTools(ctx, by, what, atStake)
	// No account holds the command line's rights, so those of every tool stand for them.
	lackOfAny := a.requireForTools(ctx, by, what, func(*registry.Tool) bool { return true })
	return paused, func(pausers []auth.Pauser) error {
		for _, p := range pausers {
			switch {
			case p.ID == by.ID:
			case lack != nil:
				return lack
			case p.AllRights && lackOfAny != nil:
				return lackOfAny
			case outranks(p, by):
				return require(by, p.Rights, what)
			}
		}
		return nil
	}, nil
}

// outranks reports whether the pauser held every right of by, and more.
func outranks(p auth.Pauser, by service.Caller) bool {
	isBeyond := func(right string) bool { return !slices.Contains(p.Rights, right) }
	return !by.HasAll(p.Rights) && !slices.ContainsFunc(by.Rights, isBeyond)
}

package console

import (
	"context"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// setPaused lets any person stop writes. To start them again, they must have
// stopped them, or hold the rights that they would set to work.
func (c *Console) setPaused(ctx context.Context, viewer service.Caller, name, caller string, paused bool, rights []string) error {
	standing, err := c.Ledger.Standing(ctx)
	if err != nil {
		return c.TrailDown(err)
	}
	if pause, isPaused := standing.Pauses[caller]; isPaused && !paused && pause.By != viewer.ID {
		if err := require(viewer, rights, "ending somebody else's pause"); err != nil {
			return err
		}
	}
	if err := c.Ledger.SetPaused(ctx, name, paused, actorOf(viewer)); err != nil {
		return c.ledgerError(err)
	}
	return nil
}

func (c *Console) pauseAll(paused bool) handler {
	return func(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
		if err := c.setPaused(r.Context(), viewer, ledger.Everyone, ledger.Everyone, paused, c.rightsOfAllWriters(r.Context())); err != nil {
			return err
		}
		return c.status(w, r, viewer)
	}
}

func (c *Console) pauseAgent(paused bool) handler {
	return func(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
		key, err := c.keyOf(r)
		if err != nil {
			return err
		}
		if err := c.setPaused(r.Context(), viewer, key.Name, key.CallerID(), paused, rightsOf(c.usableByKey(r.Context(), *key))); err != nil {
			return err
		}
		return c.showAgent(w, r, viewer)
	}
}

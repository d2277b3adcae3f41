package console

import (
	"context"
	"errors"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// setPaused lets any person stop writes. To start them again, they must be the
// only one who stopped them, or hold the rights that they would set to work.
func (c *Console) setPaused(ctx context.Context, viewer service.Caller, name string, paused bool, rights []string) (err error) {
	lack := require(viewer, rights, "ending somebody else's pause")
	if paused || lack == nil {
		err = c.Ledger.SetPaused(ctx, name, paused, actorOf(viewer))
	} else {
		err = c.Ledger.EndOwnPause(ctx, name, actorOf(viewer))
	}
	switch {
	case errors.Is(err, ledger.ErrOthersPause):
		return lack
	case err != nil:
		return c.ledgerError(err)
	}
	return nil
}

func (c *Console) pauseAll(paused bool) handler {
	return func(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
		if err := c.setPaused(r.Context(), viewer, ledger.Everyone, paused, c.rightsOfAllWriters(r.Context())); err != nil {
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
		if err := c.setPaused(r.Context(), viewer, key.Name, paused, c.rightsOfKey(r.Context(), *key)); err != nil {
			return err
		}
		return c.showAgent(w, r, viewer)
	}
}

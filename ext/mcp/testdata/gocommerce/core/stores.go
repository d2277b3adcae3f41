package gocommerce

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

// A Store is one shop of the install: a row of the table stores.
type Store struct{ ID string }

// Stores lists them.
type Stores struct{ app *App }

// Stores returns the list of stores.
func (a *App) Stores() *Stores { return &Stores{a} }

// DefaultStore returns the store of work that names none, or "".
func (a *App) DefaultStore() string { return a.cfg.DefaultStore }

// Active returns every store.
func (s *Stores) Active(ctx context.Context) (active []Store, err error) {
	var ids string
	err = s.app.db.QueryRowContext(ctx, "SELECT string_agg(id, ' ' ORDER BY id) FROM stores").Scan(&ids)
	for _, id := range strings.Fields(ids) {
		active = append(active, Store{id})
	}
	return active, err
}

func (a *App) openShops(ctx context.Context) error {
	active, err := a.Stores().Active(ctx)
	if err != nil {
		return err
	}
	for _, s := range active {
		shop, err := sandbox.Open(sandbox.Config{StoreID: s.ID, MCPModule: true})
		if err != nil {
			return err
		}
		a.shops[s.ID] = shop
	}
	return nil
}

// Handler resolves the store, from the request and never its context, then routes.
func (a *App) Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		named, own := namedStore(r), a.keyStore(r)
		switch id := cmp.Or(own, named, a.impliedStore(r)); {
		case named != "" && named != id:
			fail(w, http.StatusForbidden, "forbidden", "the key belongs to another store")
		case id == "":
			fail(w, http.StatusBadRequest, "store_required", "name a store")
		case a.shops[id] == nil:
			fail(w, http.StatusNotFound, "store_not_found", "no such store")
		default:
			a.mux.ServeHTTP(w, r.WithContext(WithStore(r.Context(), id)))
		}
	})
}

func namedStore(r *http.Request) string {
	return cmp.Or(r.Header.Get("x-litekart-store"), r.Header.Get("X-Store"), r.URL.Query().Get("store"))
}

func (a *App) keyStore(r *http.Request) string {
	for id, shop := range a.shops {
		if strings.HasPrefix(bearer(r), "gck_") && whoIs(shop, r) != nil {
			return id
		}
	}
	return ""
}

// impliedStore tries the cookie, the session's store, the only store and the
// default. Stores have no domains here, so Host names none.
func (a *App) impliedStore(r *http.Request) string {
	if cookie, err := r.Cookie("litekart_store_id"); err == nil {
		return cookie.Value
	}
	for id, shop := range a.shops {
		if len(a.shops) == 1 || whoIs(shop, r) != nil {
			return id
		}
	}
	return a.cfg.DefaultStore
}

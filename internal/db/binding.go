package db

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// A Store identifies the store that a database belongs to.
type Store struct {
	// URL is empty for a store in this process, such as the sandbox.
	URL, ID string
}

func (s Store) String() string {
	name := cmp.Or(s.URL, "an in-process store or the sandbox")
	if s.ID != "" {
		name += " (" + s.ID + ")"
	}
	return name
}

// scope is the store_id that a new trail's rows carry.
func (s Store) scope() string { return cmp.Or(s.ID, "default") }

type binding struct {
	scope string
	Store
}

func scanBinding(rows Row) (binding, error) {
	var b binding
	err := rows.Scan(&b.scope, &b.URL, &b.ID)
	return b, err
}

// WasServed reports whether a server has ever opened this trail. It is true of
// PostgreSQL, where a server inside an app leaves no such mark.
func (d *DB) WasServed(ctx context.Context) (bool, error) {
	var bindings int64
	err := d.LookUp(ctx, func(tx *Tx) (err error) {
		bindings, err = tx.Number("SELECT count(*) FROM mcp_binding")
		return err
	})
	return bindings > 0 || d.dir == "", err
}

// bind checks that the database is this store's, and returns the store_id of
// its rows. A shared database may also serve other pinned stores of the install.
func bind(t *Tx, opts Options) (string, error) {
	store, shared := opts.Store, opts.URL != ""
	bound, err := All(t, scanBinding, "SELECT scope, url, store_id FROM mcp_binding ORDER BY scope")
	if err != nil {
		return "", err
	}
	same := slices.IndexFunc(bound, func(b binding) bool { return b.ID == store.ID })
	sibling := shared && store.ID != "" && !slices.ContainsFunc(bound, func(b binding) bool { return b.URL != store.URL || b.ID == "" })
	switch {
	case same >= 0 && bound[same].Store == store:
		return bound[same].scope, nil
	case (len(bound) == 0 || sibling) && opts.Visit:
		return store.scope(), nil
	case len(bound) == 0 || sibling:
		_, err := t.Exec("INSERT INTO mcp_binding (scope, url, store_id) VALUES (?, ?, ?)", store.scope(), store.URL, store.ID)
		return store.scope(), err
	}
	old := bound[max(0, same)]
	switch {
	case (old.URL == "") != (store.URL == "") || (same < 0 && len(bound) > 1):
		return "", fmt.Errorf("it belongs to %s and cannot serve %s; use another data folder or database", old.Store, store)
	case !opts.Rebind:
		return "", fmt.Errorf("it belongs to %s, not to %s; use another data folder or database, or start the server once with --rebind if the store has moved", old.Store, store)
	}
	_, err = t.Exec("UPDATE mcp_binding SET url = ?, store_id = ? WHERE scope = ?", store.URL, store.ID, old.scope)
	return old.scope, err
}

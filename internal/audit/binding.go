package audit

import (
	"cmp"
	"database/sql"
	"fmt"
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

const defaultScope = "default"

type binding struct {
	scope string
	Store
}

func scanBinding(rows *sql.Rows) (binding, error) {
	var b binding
	err := rows.Scan(&b.scope, &b.URL, &b.ID)
	return b, err
}

// bind checks that the database is this store's, and returns the store_id of its rows.
func bind(t *tx, store Store, rebind bool) (string, error) {
	bound, err := all(t, scanBinding, "SELECT scope, url, store_id FROM mcp_binding ORDER BY scope")
	if err != nil {
		return "", err
	}
	for _, b := range bound {
		if b.Store == store {
			return b.scope, nil
		}
	}
	if len(bound) == 0 {
		scope := cmp.Or(store.ID, defaultScope)
		_, err := t.exec("INSERT INTO mcp_binding (scope, url, store_id) VALUES (?, ?, ?)", scope, store.URL, store.ID)
		return scope, err
	}
	old := bound[0]
	switch {
	case (old.URL == "") != (store.URL == ""):
		return "", fmt.Errorf("this trail belongs to %s and cannot serve %s; use another data folder or database", old.Store, store)
	case !rebind:
		return "", fmt.Errorf("this trail belongs to %s, not to %s; use another data folder or database, or pass --rebind if the store has moved", old.Store, store)
	}
	_, err = t.exec("UPDATE mcp_binding SET url = ?, store_id = ? WHERE scope = ?", store.URL, store.ID, old.scope)
	return old.scope, err
}

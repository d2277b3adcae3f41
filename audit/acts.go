package audit

import (
	"context"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// An Actor is a person who acts on the trail or the ledger itself.
type Actor struct{ ID, Transport string }

// Server is the actor that settles a write on the store's evidence.
var Server = Actor{ID: "server", Transport: "server"}

// ActResolve names the act of settling an unknown outcome.
const ActResolve = "audit.resolve"

// AddAct puts a person's act on the trail. Its name has a dot, which no tool's has.
func AddAct(tx *db.Tx, by Actor, name string, arguments map[string]any) (*Row, error) {
	return AddActOn(tx, by, name, arguments, "")
}

// AddActOn is AddAct for one that ends a write's hold on its locks, so that a call which has read those records reads them again.
func AddActOn(tx *db.Tx, by Actor, name string, arguments map[string]any, locks string) (*Row, error) {
	w := NewWriter(tx, 1)
	if err := tx.Wait(); err != nil {
		return nil, err
	}
	row := &Row{
		Tool: name, Arguments: jsonvalue.MustEncode(arguments), Outcome: OK,
		CalledAt: time.Now(), Caller: by.ID, Transport: by.Transport, Subject: locks,
	}
	w.Add(row)
	w.Flush()
	return row, nil
}

// RecordAct is AddAct in a transaction of its own.
func (t *Trail) RecordAct(ctx context.Context, by Actor, name string, arguments map[string]any) error {
	return t.db.Write(ctx, func(tx *db.Tx) error {
		_, err := AddAct(tx, by, name, arguments)
		return err
	})
}

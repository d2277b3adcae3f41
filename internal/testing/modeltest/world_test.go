package modeltest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

const (
	orderBudget = 1800
	// A refund above largeRefund always needs a person.
	largeRefund = 450
)

// toolFile returns one edition of a refund tool. Later editions have a default reason.
func toolFile(name, lookups string, edition int) string {
	reason := "{type: string}"
	if edition > 0 {
		reason = fmt.Sprintf("{type: string, default: edition %d}", edition)
	}
	return fmt.Sprintf(`name: %s
description: Refund an order.
service: orders.refund
rights: [orders.refund]
mutating: true
arguments: {type: object, required: [id, amount_minor], properties: {id: {type: integer}, amount_minor: {type: integer}, reason: %s}}
budgets: [{name: order, amount: args.amount_minor, by: args.id, max: %d, over: approve}]
approval: {when: args.amount_minor > %d}
%s`, name, reason, orderBudget, largeRefund, lookups)
}

// A world is a server, its store and its trail. The admin is on a second
// connection to that trail, as the command line has.
type world struct {
	t      *testing.T
	cfg    server.Config
	server *server.Server
	store  *recordingStore
	trail  *audit.Trail
	admin  *admin.Admin
}

func newWorld(t *testing.T, databaseURL string) *world {
	shop, err := sandbox.Open(sandbox.Config{})
	testkit.Check(t, err)
	w := &world{t: t, store: &recordingStore{t: t, shop: shop}}
	w.cfg = server.Config{
		StoreHandler: w.store, AdminToken: shop.Token(), ToolsDir: t.TempDir(), DataDir: t.TempDir(), DatabaseURL: databaseURL,
		Rate: -1, Logger: slog.New(slog.DiscardHandler),
	}
	w.writeTools(0)
	w.start()
	w.trail, err = audit.OpenWith(t.Context(), audit.Settings{Options: db.Options{URL: databaseURL, Dir: w.cfg.DataDir}})
	testkit.Check(t, err)
	w.admin = admin.New(w.trail)
	t.Cleanup(func() { testkit.Check(t, errors.Join(w.server.Close(), w.trail.Close(), shop.Close())) })
	return w
}

func (w *world) start() {
	var err error
	w.server, err = server.New(w.t.Context(), w.cfg)
	testkit.Check(w.t, err)
}

func (w *world) writeTools(edition int) {
	for name, lookups := range map[string]string{"blind": "", "careful": "lookups: {order: {service: orders.get, input: {id: args.id}}}"} {
		testkit.Check(w.t, os.WriteFile(filepath.Join(w.cfg.ToolsDir, name+".yaml"), []byte(toolFile(name, lookups, edition)), 0o600))
	}
}

// call sends one message over HTTP, and reports whether the agent got a success.
func (w *world) call(ctx context.Context, secret, tool string, arguments map[string]any) bool {
	message := testkit.ToolCall(1, tool, testkit.Encode(w.t, arguments))
	r := httptest.NewRequestWithContext(context.WithValue(ctx, inCall{}, true), http.MethodPost, "http://localhost/mcp", strings.NewReader(string(message)))
	r.Header.Set("Authorization", "Bearer "+secret)
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	answer := httptest.NewRecorder()
	w.server.ServeHTTP(answer, r)
	result := testkit.JSON(answer.Body.String()).Get("result")
	return ctx.Err() == nil && result != "" && result.Get("isError") != "true"
}

// passDeadlines lands what was late, and then lets the locks of those writes end.
func (w *world) passDeadlines() {
	w.store.landLateWrites()
	testkit.Check(w.t, w.trail.DB().Write(w.t.Context(), func(tx *db.Tx) error {
		_, err := tx.Exec("UPDATE mcp_audit SET deadline = ? WHERE outcome = 'unknown'", time.Now())
		return err
	}))
}

// A refundRow is the row of a call that asked for a refund.
type refundRow struct {
	amount     int64
	outcome    audit.Outcome
	resolvedBy string
}

func (w *world) refundRows() (rows []refundRow) {
	scan := func(row db.Row) (r refundRow, err error) {
		var arguments string
		if err = row.Scan(&arguments, &r.outcome, &r.resolvedBy); err == nil {
			r.amount, err = strconv.ParseInt(testkit.JSON(arguments).Get("amount_minor").Text(), 10, 64)
		}
		return r, err
	}
	testkit.Check(w.t, w.trail.DB().Read(w.t.Context(), func(tx *db.Tx) (err error) {
		rows, err = db.All(tx, scan, "SELECT arguments, outcome, resolved_by FROM mcp_audit WHERE tool IN ('blind', 'careful') AND outcome IN ('ok', 'error', 'unknown', 'pending')")
		return err
	}))
	return rows
}

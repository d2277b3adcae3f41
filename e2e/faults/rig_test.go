//go:build unix

package faults

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// Both tools add stock, which is not idempotent and leaves its reason in the
// store's ledger of movements.
const (
	plainTool  = "restock"
	cappedTool = "capped_restock"
	toolFile   = `name: %s
description: Add stock.
service: inventory.update
rights: [inventory.write]
mutating: true
arguments:
  type: object
  required: [variant, reason, units]
  properties:
    variant: {type: integer, description: Whose stock.}
    reason: {type: string, description: Marks the write.}
    units: {type: integer, description: How many to add.}
    location_id: {type: integer, description: Where they go.}
    pin: {type: string, description: Is never sent.}
    padding: {type: array, items: {type: string}, description: Makes the message large.}
input:
  id: args.variant
  adjust: args.units
  reason: args.reason
  location_id: args.location_id
`
	budget = "budgets: [{name: restocks, amount: 1, max: %d}]\n"
)

// A storeFault handles a request in the store's place.
type storeFault func(w http.ResponseWriter, r *http.Request, store http.Handler)

// A rig is a store, a home for servers in front of it, and a record of all
// that clients were told.
type rig struct {
	store   *kit.Store
	home    *kit.Home
	client  *http.Client
	answers answers
	// postgres is the trail's URL, unless that is on SQLite.
	postgres string

	mu     sync.Mutex
	faults map[marker]storeFault
	// otherwise handles the writes that have no fault of their own, unless it is nil.
	otherwise storeFault
	// onReads handles every read, unless it is nil.
	onReads storeFault
	// writing counts the writes that the store is busy with.
	writing atomic.Int64
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{faults: map[marker]storeFault{}}
	r.client = &http.Client{Timeout: hangGuard, Transport: &http.Transport{MaxIdleConnsPerHost: writers}}
	t.Cleanup(r.client.CloseIdleConnections)
	r.store = kit.NewStore(t, kit.StoreConfig{Wrap: r.wrap})
	r.home = r.store.Home(t).Unrestricted()
	r.home.Tools = filepath.Join(r.home.Dir, "tools.d")
	r.home.Flags = append(r.home.Flags, "--data", r.home.Data)
	r.addTool(t, plainTool, "")
	return r
}

func (r *rig) addTool(t *testing.T, name, policy string) {
	t.Helper()
	kit.WriteFile(t, filepath.Join(r.home.Tools, name+".yaml"), fmt.Sprintf(toolFile, name)+policy)
}

// usePostgres moves the trail to a PostgreSQL of the test's own.
func (r *rig) usePostgres(t *testing.T) *pgtest.Server {
	t.Helper()
	postgres := pgtest.Start(t)
	r.postgres = postgres.NewDatabase(t)
	r.home.Flags = []string{"--store", r.store.URL, "--db", r.postgres}
	return postgres
}

func onBothDatabases(t *testing.T, test func(t *testing.T, r *rig)) {
	t.Helper()
	for _, database := range []string{"SQLite", "PostgreSQL"} {
		t.Run(database, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			if database == "PostgreSQL" {
				r.usePostgres(t)
			}
			test(t, r)
		})
	}
}

func (r *rig) serve(t *testing.T) *kit.Server {
	t.Helper()
	return r.home.Serve(t, "--rate", "0")
}

// inject has fault handle w whenever it reaches the store.
func (r *rig) inject(w write, fault storeFault) write {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.faults[w.marker] = fault
	return w
}

func (r *rig) injectEverywhere(fault storeFault) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.otherwise = fault
}

func (r *rig) injectInReads(fault storeFault) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.onReads = fault
}

func (r *rig) wrap(store http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.mu.Lock()
		onReads := r.onReads
		r.mu.Unlock()
		switch {
		case req.Method != http.MethodGet:
			r.serveWrite(w, req, store)
		case onReads != nil:
			onReads(w, req, store)
		default:
			store.ServeHTTP(w, req)
		}
	})
}

func (r *rig) serveWrite(w http.ResponseWriter, req *http.Request, store http.Handler) {
	r.writing.Add(1)
	defer r.writing.Add(-1)
	body, err := io.ReadAll(req.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	req.Body = io.NopCloser(bytes.NewReader(body))
	r.mu.Lock()
	fault := r.faults[markerIn(kit.JSON(body).Get("reason"))]
	if fault == nil {
		fault = r.otherwise
	}
	r.mu.Unlock()
	if fault == nil {
		store.ServeHTTP(w, req)
	} else {
		fault(w, req, store)
	}
}

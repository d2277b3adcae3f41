package release

import (
	"path/filepath"
	"slices"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// fixtureStore is the address that the stored trails are bound to. Only the generator listens there.
const fixtureStore = "127.0.0.1:28417"

// ownerAddress is that of the sandbox's owner.
const ownerAddress = "owner@example.com"

const asJSON = "Content-Type: application/json"

// The calls that the generator makes and the test repeats.
const (
	keyedRefund    = `{"id":6,"amount_minor":6000,"reason":"Größe ✓ 'quoted'","idempotency_key":"first"}`
	approvedRefund = `{"id":10,"amount_minor":20000}`
	waitingRefund  = `{"id":10,"amount_minor":30000}`
	unknownRefund  = `{"id":5,"amount_minor":200}`
	stoppedRestock = `{"id":3,"units":7,"idempotency_key":"delivery"}`
)

// A manifest is what a stored trail cannot tell. The keys open nothing but that trail.
type manifest struct {
	Key  string `json:"key"`
	Head string `json:"head"`
	// Both of these keys have a profile. Releases before v2 have neither.
	CappedKey string `json:"capped_key"`
	PausedKey string `json:"paused_key"`
	// PlannerKey has a stopped plan, and made the changes of both rows. Releases before v2 have none of these.
	PlannerKey  string `json:"planner_key"`
	UndoableRow string `json:"undoable_row"`
	UndoneRow   string `json:"undone_row"`
	// Grant has the profile of CappedKey. Releases before v2 have none.
	Grant storedGrant `json:"grant"`
	// RaisedKey has a profile whose limit was adjusted. Releases before v3 have none of these three.
	RaisedKey  string        `json:"raised_key"`
	Batches    storedBatches `json:"batches"`
	UntoldHold string        `json:"untold_hold"`
}

// A trail runs mcpctl on one database.
type trail struct {
	home *kit.Home
	// release is the folder of fixtures.
	release string
	// database holds --data or --db.
	database []string
	storeURL string
	key      string
}

func newTrail(t *testing.T, store *kit.Store, release string, database ...string) *trail {
	t.Helper()
	return &trail{home: store.Home(t), release: release, database: database, storeURL: "http://" + fixtureStore}
}

// storeOf starts a store on a copy of a sandbox's database.
func storeOf(t *testing.T, shop string) *kit.Store {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shop.db")
	kit.WriteFile(t, path, shop)
	return kit.NewStore(t, kit.StoreConfig{Path: path})
}

// as returns the same trail, called with another key.
func (tr *trail) as(key string) *trail {
	other := *tr
	other.key = key
	return &other
}

func (tr *trail) tools(t *testing.T) string {
	t.Helper()
	dir, err := filepath.Abs(filepath.Join(tr.release, "tools.d"))
	kit.Check(t, err)
	return dir
}

func (tr *trail) args(args ...string) []string {
	return slices.Concat(args, tr.database, []string{"--store", tr.storeURL})
}

// do runs a person's command, which must succeed.
func (tr *trail) do(t *testing.T, args ...string) string {
	t.Helper()
	exit := tr.home.Run(t, tr.args(args...)...)
	exit.Want(t, 0)
	return exit.Stdout
}

// agent returns the home and the arguments of a call with the key.
func (tr *trail) agent(t *testing.T, args ...string) (*kit.Home, []string) {
	t.Helper()
	home := *tr.home
	home.Env = append(slices.Clone(home.Env), "MCPCTL_KEY="+tr.key)
	return &home, tr.args(append([]string{"call", "--json", "--tools", tr.tools(t)}, args...)...)
}

func (tr *trail) call(t *testing.T, args ...string) kit.Exit {
	t.Helper()
	home, args := tr.agent(t, args...)
	return home.Run(t, args...)
}

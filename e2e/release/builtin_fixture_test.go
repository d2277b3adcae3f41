package release

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// builtInFixture was left by that release's own binary, with the built-in tools
// and profiles of its day. The copies are served with those of today.
const builtInFixture = "testdata/52cbbac"

// firstShop has the shop that the fixture's writes were sent to.
const firstShop = "testdata/v2"

// The calls that the generator makes and the tests repeat.
const (
	waitingCall  = `{"order_id":10,"amount_minor":30000}`
	approvedCall = `{"order_id":6,"amount_minor":15000}`
	deniedCall   = `{"order_id":10,"amount_minor":20000}`
	overBudget   = `{"id":5,"amount_minor":2500}`
	approvedPlan = `{"skus":["MUG-001","TRAY-001"],"percent":25}`
	deniedPlan   = `{"skus":["MARK-001","ALDER-ZIP-POUCH"],"percent":-50}`
	halfMadePlan = `{"vendor":"` + planVendor + `","percent":10}`

	planVendor = "Juniper Works"
	denialNote = "agreed otherwise by phone"
)

// A builtInManifest is what the stored trail cannot tell. The keys open nothing but that trail.
type builtInManifest struct {
	MadeAt time.Time `json:"made_at"`
	Head   string    `json:"head"`
	// Keys has the secret of each agent key, by its name.
	Keys map[string]string `json:"keys"`
	// Approvals has the id of each, by the arguments of its call.
	Approvals map[string]string `json:"approvals"`
	PlanRow   string            `json:"plan_row"`
}

// A storeWrite is a request that changed the shop.
type storeWrite struct {
	Method string          `json:"method"`
	Path   string          `json:"path"`
	Body   json.RawMessage `json:"body"`
}

// An upgraded is today's server on a copy of the fixture.
type upgraded struct {
	*trail
	builtInManifest
	folder string
	store  *kit.Store
	server *kit.Server
	// firstPrices are those of planVendor before the half-made plan.
	firstPrices map[string]int
}

// onEachCopy runs a test on a fresh copy of each database.
func onEachCopy(t *testing.T, test func(*testing.T, *upgraded)) {
	t.Helper()
	t.Parallel()
	for _, database := range []string{"sqlite", "postgres"} {
		t.Run(database, func(t *testing.T) {
			t.Parallel()
			u := openCopy(t, database)
			test(t, u)
			u.do(t, "audit", "verify", "--head", u.Head)
		})
	}
}

func openCopy(t *testing.T, database string) *upgraded {
	t.Helper()
	u := &upgraded{folder: filepath.Join(builtInFixture, database)}
	kit.Check(t, json.Unmarshal([]byte(readFile(t, u.folder, "manifest.json")), &u.builtInManifest))

	u.store = storeOf(t, storedShop(t, firstShop))
	u.firstPrices = vendorPrices(t, u.store, planVendor)
	for line := range strings.Lines(readPacked(t, u.folder, "writes.jsonl.gz")) {
		var w storeWrite
		kit.Check(t, json.Unmarshal([]byte(line), &w))
		u.store.Admin.Do(t, w.Method, w.Path, kit.JSON(w.Body), "Content-Type: application/json").Want(t, http.StatusOK)
	}

	// The copy is to look an hour old, whenever the test runs.
	shift := (time.Since(u.MadeAt) - time.Hour).Microseconds()
	if database == "sqlite" {
		data := t.TempDir()
		file := filepath.Join(data, "trail.db")
		kit.WriteFile(t, file, readPacked(t, u.folder, "trail.db.gz"))
		execute(t, "sqlite", file, shiftTimes(fmt.Sprint(shift)))
		u.trail = newTrail(t, u.store, builtInFixture, "--data", data)
	} else {
		source := pgtest.NewDatabase(t)
		execute(t, "pgx", source, readPacked(t, u.folder, "trail.sql.gz"))
		execute(t, "pgx", source, "SET gocommerce.store_id = 'default';"+shiftTimes(fmt.Sprintf("interval '%d microseconds'", shift)))
		u.trail = newTrail(t, u.store, builtInFixture, "--db", source)
	}
	u.storeURL = u.store.URL
	u.server = u.serve(t, "--rebind")
	return u
}

// shiftTimes moves what expires or renews. It runs before any migration, and no hash covers these columns.
func shiftTimes(by string) string {
	var statements strings.Builder
	for table, columns := range map[string][]string{
		"mcp_keys":      {"created_at", "expires_at"},
		"mcp_approvals": {"requested_at", "expires_at"},
		"mcp_plans":     {"active_at", "expires_at"},
		"mcp_changes":   {"made_at"},
		"mcp_spend":     {"spent_at"},
		"mcp_usage":     {"used_at"},
	} {
		for _, column := range columns {
			fmt.Fprintf(&statements, "UPDATE %s SET %s = %[2]s + (%s);", table, column, by)
		}
	}
	return statements.String()
}

// holder calls the server with the agent key of this name.
func (u *upgraded) holder(name string) kit.Client { return u.server.As(u.Keys[name]) }

// vendorPrices returns the price of each variant, by its id.
func vendorPrices(t *testing.T, store *kit.Store, vendor string) map[string]int {
	t.Helper()
	prices := map[string]int{}
	query := url.Values{"vendor": {vendor}, "limit": {"200"}}
	for _, product := range store.Admin.Data(t, "/api/admin/products?"+query.Encode()).Items() {
		for _, variant := range product.Get("variants").Items() {
			price, err := strconv.Atoi(variant.Get("price.amount_minor").Text())
			kit.Check(t, err)
			prices[variant.Get("id").Text()] = price
		}
	}
	return prices
}

func (u *upgraded) newestRow(t *testing.T) kit.JSON {
	t.Helper()
	return u.server.Trail(t, "limit=1").Get("0")
}

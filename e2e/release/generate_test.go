//go:build generate

package release

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// fixtures is the folder to fill. It must hold tools.d.
const fixtures = "testdata/v3"

// keepPlans makes a stored plan last a hundred years, instead of a day.
const keepPlans = "UPDATE mcp_plans SET expires_at = expires_at + (expires_at - active_at) * 36500"

// keepGrants does the same for the keys, a grant and its tokens.
const keepGrants = "UPDATE mcp_keys SET expires_at = expires_at + (expires_at - created_at) * 9; " +
	"UPDATE mcp_keys SET expires_at = (SELECT max(expires_at) FROM mcp_keys); " +
	"UPDATE mcp_tokens SET expires_at = (SELECT max(expires_at) FROM mcp_keys) WHERE kind <> 'code'"

// keepNotices keeps the outbox from being cleared, and a person's choice from lapsing. It follows keepGrants.
const keepNotices = "UPDATE mcp_notices SET made_at = (SELECT max(expires_at) FROM mcp_keys); " +
	"UPDATE mcp_recipients SET seen_at = (SELECT max(expires_at) FROM mcp_keys)"

// keepApprovals makes those of batches last as long as the keys.
const keepApprovals = "UPDATE mcp_approvals SET expires_at = (SELECT max(expires_at) FROM mcp_keys) WHERE tool = 'batch'"

const keepAll = keepPlans + "; " + keepGrants + "; " + keepNotices + "; " + keepApprovals

// TestGenerateFixtures runs once for a release, and needs pg_dump.
func TestGenerateFixtures(t *testing.T) {
	for _, name := range []string{"sqlite", "postgres", "sandbox"} {
		if _, err := os.Stat(filepath.Join(fixtures, name)); err == nil {
			t.Fatalf("%s/%s exists, and a release's fixtures never change; make a folder for the new release", fixtures, name)
		}
	}
	// An approval is bound to its order, whose dates follow the day that the shop is seeded.
	home := kit.NewHome(t)
	home.Run(t, "call", "--sandbox", "--data", home.Dir, "store_info").Want(t, 0)
	seeded := closedDatabase(t, home.Dir, "sandbox/shop.db")

	t.Run("sqlite", func(t *testing.T) {
		data := t.TempDir()
		fillTrail(t, seeded, "sqlite", "--data", data)
		execute(t, "sqlite", filepath.Join(data, "trail.db"), keepAll+"; VACUUM")
		save(t, "sqlite/trail.db.gz", pack(t, closedDatabase(t, data, "trail.db")))
	})
	t.Run("postgres", func(t *testing.T) {
		url := pgtest.NewDatabase(t)
		fillTrail(t, seeded, "postgres", "--db", url)
		execute(t, "pgx", url, "SET gocommerce.store_id = 'default'; "+keepAll)
		save(t, "postgres/trail.sql.gz", pack(t, dump(t, url)))
	})
	t.Run("sandbox", func(t *testing.T) {
		home.Run(t, "call", "--sandbox", "--data", home.Dir, "refund_order", `{"order_id":6,"amount_minor":1234}`).Want(t, 0)
		save(t, "sandbox/shop.db.gz", pack(t, closedDatabase(t, home.Dir, "sandbox/shop.db")))
	})
}

func dump(t *testing.T, url string) string {
	t.Helper()
	text := run(t, ".", []string{"PGOPTIONS=-c gocommerce.store_id=default"},
		"pg_dump", "--column-inserts", "--no-owner", "--no-privileges", "--enable-row-security", url)
	// Only psql knows the commands that start with a backslash.
	return regexp.MustCompile(`(?m)^(\\|--).*\n+`).ReplaceAllString(text, "")
}

func pack(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, text)
	kit.Check(t, err)
	kit.Check(t, w.Close())
	return packed.String()
}

func save(t *testing.T, name, text string) {
	t.Helper()
	kit.WriteFile(t, filepath.Join(fixtures, name), text)
}

func closedDatabase(t *testing.T, dir, name string) string {
	t.Helper()
	if wal, err := os.Stat(filepath.Join(dir, name+"-wal")); err == nil && wal.Size() > 0 {
		t.Fatalf("part of %s is still in its log", name)
	}
	return readFile(t, dir, name)
}

// fillTrail leaves a row of every outcome, and saves what the trail then says.
func fillTrail(t *testing.T, shop, folder string, database ...string) {
	t.Helper()
	store := storeOf(t, shop)
	var failing, stalling, refusingPrices atomic.Bool
	var writes ration
	gate := kit.NewGate(t)
	serveAtFixtureStore(t, kit.OnWrites(func(w http.ResponseWriter, r *http.Request, shop http.Handler) {
		switch {
		case failing.Load():
			w.WriteHeader(http.StatusBadGateway)
		case writes.isSpent():
			// A conflict would fail only its own row.
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusForbidden)
			_, _ = io.WriteString(w, `{"error":{"code":"forbidden","message":"the shop is frozen"}}`)
		case refusingPrices.Load() && r.Method == http.MethodPatch:
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusConflict)
			_, _ = io.WriteString(w, `{"error":{"code":"conflict","message":"prices are frozen"}}`)
		case stalling.Load():
			gate.Wrap(shop).ServeHTTP(w, r)
		default:
			shop.ServeHTTP(w, r)
		}
	})(store.Shop))
	tr := newTrail(t, store, fixtures, database...)
	newest := func() string { return newestRow(t, tr) }

	tr.key = strings.TrimSpace(tr.do(t, "keys", "create", "--name", "agent", "--rights", "orders.read,orders.refund", "--expires", "87600h"))
	tr.call(t, "order", `{"id":6}`).Want(t, 0)
	tr.call(t, "order", `{"id":999999}`).Want(t, 1)
	tr.call(t, "refund", keyedRefund).Want(t, 0)
	tr.call(t, "refund", keyedRefund).Want(t, 0)
	tr.call(t, "refund", `{"id":7,"amount_minor":100}`).Want(t, 1)
	tr.call(t, "refund", `{"id":6,"amount_minor":100,"dry_run":true}`).Want(t, 0)
	tr.call(t, "refund", approvedRefund).Want(t, 1, "held")
	tr.do(t, "approvals", "approve", newest(), "--note", "agreed by phone")
	chooseNotices(t, tr, store)
	tr.call(t, "refund", waitingRefund).Want(t, 1, "held")
	untold := newest()

	keyOf := func(name, profile string) string {
		return strings.TrimSpace(tr.do(t, "keys", "create", "--name", name, "--profile", profile, "--tools", tr.tools(t), "--expires", "87600h"))
	}
	stored := manifest{Key: tr.key, CappedKey: keyOf("capped", "capped"), PausedKey: keyOf("paused", "capped"), UntoldHold: untold}
	tr.as(stored.CappedKey).call(t, "refund", `{"id":3,"amount_minor":700}`).Want(t, 0)
	tr.do(t, "keys", "pause", "paused")
	stored.Grant = makeGrant(t, tr)

	stored.PlannerKey = strings.TrimSpace(tr.do(t, "keys", "create", "--name", "planner", "--rights", "catalog.read,catalog.write,inventory.write", "--expires", "87600h"))
	planner := tr.as(stored.PlannerKey)
	planner.call(t, "price", `{"id":2,"price_minor":2500}`).Want(t, 0)
	stored.UndoableRow = newest()
	planner.call(t, "price", `{"id":4,"price_minor":5700}`).Want(t, 0)
	stored.UndoneRow = newest()
	tr.do(t, "undo", stored.UndoneRow)
	refusingPrices.Store(true)
	planner.call(t, "restock", stoppedRestock).Want(t, 1, "1 of 2 changes were made")
	refusingPrices.Store(false)

	stored.RaisedKey = keyOf("raised", "raised")
	tr.do(t, "limits", "set", "raised", "refunded", "20", "--tools", tr.tools(t))
	stored.Batches = beginBatches(t, tr, keyOf("batcher", "batcher"), &writes)

	failing.Store(true)
	tr.call(t, "refund", `{"id":3,"amount_minor":100}`).Want(t, 1, "unknown")
	tr.do(t, "audit", "resolve", newest(), "error")
	tr.call(t, "refund", unknownRefund).Want(t, 1, "unknown")
	failing.Store(false)

	// Only a crash leaves a row pending.
	stalling.Store(true)
	home, args := tr.agent(t, "refund", `{"id":4,"amount_minor":300}`)
	crash := home.Command(t, args...)
	kit.Check(t, crash.Start())
	kit.Await(t, "the write", gate.Arrived)
	kit.Check(t, crash.Process.Kill())
	_ = crash.Wait() // It was killed.

	stored.Head = kit.JSON(tr.do(t, "audit", "verify", "--json")).Get("head").Text()
	save(t, folder+"/manifest.json", string(kit.Encode(t, stored))+"\n")
	save(t, folder+"/export.jsonl", tr.do(t, "audit", "export", "--kind", "all"))
}

func newestRow(t *testing.T, tr *trail) string {
	t.Helper()
	return kit.JSON(tr.do(t, "audit", "list", "--json")).Get("data.0.id").Text()
}

// A ration lets only so many writes reach the store.
type ration struct {
	isOn atomic.Bool
	left atomic.Int64
}

func (r *ration) isSpent() bool { return r.isOn.Load() && r.left.Add(-1) < 0 }

func (r *ration) during(writes int64, work func()) {
	r.left.Store(writes)
	r.isOn.Store(true)
	defer r.isOn.Store(false)
	work()
}

func beginBatches(t *testing.T, tr *trail, key string, writes *ration) storedBatches {
	t.Helper()
	stored := storedBatches{Key: key}
	hold := func(batch string) string {
		tr.as(stored.Key).call(t, "batch", batch).Want(t, 1, "held")
		return newestRow(t, tr)
	}
	stop := func(batch string, made int64) {
		writes.during(made, func() { tr.as(stored.Key).call(t, "batch", batch).Want(t, 1, "the shop is frozen") })
	}
	stop(stoppedBatch, 1)
	stored.SelectApproval = hold(heldSelect)
	tr.do(t, "approvals", "approve", hold(partlyAgreed), "--leave-out", "2")
	stored.ZippedApproval = hold(zippedBatch())
	tr.do(t, "approvals", "approve", stored.ZippedApproval)
	stop(zippedBatch(), couponsMade)
	return stored
}

// chooseNotices has the owner ask to be told of holds. No mail server is there to tell them.
func chooseNotices(t *testing.T, tr *trail, store *kit.Store) {
	t.Helper()
	server := tr.serve(t)
	chosen := server.As(store.SignIn(t, "owner")).Do(t, http.MethodPost, "/api/admin/x/mcp/notices/choose", `{"events":["held"]}`, asJSON)
	chosen.Want(t, http.StatusOK)
	server.Stop(t).Want(t, 0)
}

// makeGrant takes the steps of an app and of the consent page.
func makeGrant(t *testing.T, tr *trail) storedGrant {
	t.Helper()
	const redirect = "https://app.example/callback"
	server := tr.serve(t)
	registration := server.As("").Do(t, http.MethodPost, oauthPath+"register", `{"client_name":"App","redirect_uris":["`+redirect+`"]}`, asJSON)
	registration.Want(t, http.StatusCreated)
	client, verifier := registration.Body.Get("client_id").Text(), strings.Repeat("v", 43)
	challenge := sha256.Sum256([]byte(verifier))
	request := url.Values{
		"response_type": {"code"}, "client_id": {client}, "redirect_uri": {redirect},
		"code_challenge_method": {"S256"}, "code_challenge": {base64.RawURLEncoding.EncodeToString(challenge[:])},
	}
	consent := server.Do(t, http.MethodPost, oauthPath+"consent?"+request.Encode(), `{"allow":true,"profile":"capped"}`, asJSON)
	consent.Want(t, http.StatusOK)
	back, err := url.Parse(consent.Body.Get("data.redirect").Text())
	kit.Check(t, err)
	grant := askForTokens(t, server, url.Values{"grant_type": {"authorization_code"}, "client_id": {client}, "code": {back.Query().Get("code")}, "code_verifier": {verifier}})
	server.Stop(t).Want(t, 0)
	return grant
}

func serveAtFixtureStore(t *testing.T, store http.Handler) {
	t.Helper()
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", fixtureStore)
	kit.Check(t, err)
	server := &httptest.Server{Listener: l, Config: &http.Server{Handler: store}}
	server.Start()
	t.Cleanup(server.Close)
}

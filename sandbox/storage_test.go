package sandbox_test

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`)

// shop returns a sample of the store's records, without their dates.
func (a api) shop() string {
	var all strings.Builder
	for _, path := range []string{"products?limit=20", "products/1", "orders?limit=20", "orders/3", "customers?limit=20"} {
		all.WriteString(a.get(path).want(200).text())
	}
	return timestamp.ReplaceAllString(all.String(), "")
}

func TestStoresInMemoryAreSeparate(t *testing.T) {
	_, one := serve(t, sandbox.Config{})
	_, two := serve(t, sandbox.Config{})
	one.post("orders/3/cancel", nil).want(200)
	two.get("orders/3").want(200).is(obj{"status": "confirmed"})
	two.as(one.token).get("settings").refused(401)
}

func TestResetSeedsTheSameShop(t *testing.T) {
	t.Parallel()
	store, a := serve(t, sandbox.Config{})
	seeded := a.shop()
	session, err := store.NewSession()
	must(t, err)
	a.post("orders/3/cancel", nil).want(200)
	a.newProduct(1)
	equal(t, "shop unchanged by writes", a.shop() == seeded, false)

	must(t, store.Reset())
	equal(t, "shop as seeded", a.shop() == seeded, true)
	a.newProduct(1).is(obj{"id": 101})
	a.as(session).get("me").refused(401)
	session, err = store.NewSession()
	must(t, err)
	a.as(session).get("me").want(200).is(obj{"superuser.id": 5})
}

func TestFileSurvivesRestart(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "new dir", "shop #1 100%.db")
	first, a := serve(t, sandbox.Config{Path: path})
	a.post("orders/3/refund", obj{"amount_minor": 500}).want(200)
	key, err := first.NewKey("orders.read")
	must(t, err)
	for _, suffix := range []string{"", "-wal", "-shm"} {
		info, err := os.Stat(path + suffix)
		must(t, err)
		if runtime.GOOS != "windows" {
			equal(t, "mode of "+info.Name(), info.Mode().Perm(), 0o600)
		}
	}
	must(t, first.Close())
	a.get("/health/ready").refusedAs(503, "not_ready")

	_, chosen := serve(t, sandbox.Config{Path: path, Token: "chosen"})
	chosen.as(first.Token()).get("settings").refused(401)
	second, a := serve(t, sandbox.Config{Path: path})
	equal(t, "token", second.Token(), first.Token())
	a.as(key).get("orders/3").want(200).is(obj{"refunded.amount_minor": 500})

	must(t, second.Reset())
	third, a := serve(t, sandbox.Config{Path: path})
	equal(t, "token after a reset", third.Token(), first.Token())
	a.get("orders/3").want(200).is(obj{"refunded.amount_minor": 0})
}

func TestAFileOfAnotherLayoutIsRefused(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "shop.db")
	serve(t, sandbox.Config{Path: path})
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.ExecContext(t.Context(), "PRAGMA user_version = 99")
	must(t, err)
	must(t, db.Close())
	if _, err := sandbox.Open(sandbox.Config{Path: path}); err == nil || !strings.Contains(err.Error(), "layout 99") {
		t.Errorf("Open: %v, want an error that names the layout", err)
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	database, notes := filepath.Join(t.TempDir(), "other.db"), filepath.Join(t.TempDir(), "notes.txt")
	db, err := sql.Open("sqlite", database)
	must(t, err)
	_, err = db.ExecContext(t.Context(), "CREATE TABLE precious (x)")
	must(t, err)
	must(t, db.Close())
	must(t, os.WriteFile(notes, []byte("not a database\n"), 0o600))

	for _, path := range []string{database, notes} {
		before, err := os.ReadFile(path)
		must(t, err)
		if _, err := sandbox.Open(sandbox.Config{Path: path}); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("Open(%s): %v, want an error that names the file", path, err)
		}
		after, err := os.ReadFile(path)
		must(t, err)
		equal(t, path+" unchanged", bytes.Equal(before, after), true)
	}
}

func TestCancelledRequestKeepsTheShop(t *testing.T) {
	store, a := serve(t, sandbox.Config{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	req := httptest.NewRequestWithContext(ctx, "POST", "/api/admin/orders/3/cancel", nil)
	req.Header.Set("Authorization", "Bearer "+store.Token())
	store.ServeHTTP(httptest.NewRecorder(), req)
	a.get("orders/3").want(200).is(obj{"status": "cancelled"})
}

const childVariable = "SANDBOX_TEST_SERVE"

// TestMain lets the test binary act as a second process that serves a file.
func TestMain(m *testing.M) {
	path := os.Getenv(childVariable)
	if path == "" {
		os.Exit(m.Run())
	}
	store, err := sandbox.Open(sandbox.Config{Path: path})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(httptest.NewServer(store).URL, store.Token())
	_, _ = io.Copy(io.Discard, os.Stdin) // ends if the parent dies first
}

func TestProcessesShareAFileAndSurviveAKill(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "shop.db")
	self, err := os.Executable()
	must(t, err)
	var children []*exec.Cmd
	var outputs []io.Reader
	for range 3 { // all start on a file that does not exist yet
		child := exec.CommandContext(t.Context(), self)
		child.Env, child.Stderr = append(os.Environ(), childVariable+"="+path), os.Stderr
		_, err := child.StdinPipe()
		must(t, err)
		out, err := child.StdoutPipe()
		must(t, err)
		must(t, child.Start())
		children, outputs = append(children, child), append(outputs, out)
	}
	clients := make([]api, len(children))
	for i, out := range outputs {
		clients[i].t = t
		_, err := fmt.Fscanln(out, &clients[i].base, &clients[i].token)
		must(t, err)
		equal(t, "token", clients[i].token, clients[0].token)
	}
	// Order 3 comes to 12000, which covers four of these.
	statuses := race(t, clients, "orders/3/refund", obj{"amount_minor": 2500})
	equal(t, "refunds made", statuses[200], 4)
	equal(t, "refunds refused", statuses[400], racers-4)

	for _, child := range children {
		must(t, child.Process.Kill())
		equal(t, "child was killed", child.Wait() != nil, true)
	}
	_, a := serve(t, sandbox.Config{Path: path})
	a.get("orders/3").want(200).is(obj{"refunded.amount_minor": 10000})
	a.get("orders?limit=1").is(obj{"meta.total": 500})
}

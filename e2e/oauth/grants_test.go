package oauth

import (
	"encoding/base64"
	"net/http"
	"net/http/httputil"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	admin       = "/api/admin/x/mcp/"
	smallRefund = `{"order_id":6,"amount_minor":500}`
	// This is over the manager's limit.
	largeRefund = `{"order_id":10,"amount_minor":150000}`
)

var heldAs = regexp.MustCompile(`held for approval (\d+)`)

func hold(t *testing.T, p pair) (id string) {
	t.Helper()
	reply := p.Call(t, "refund_order", largeRefund)
	match := heldAs.FindStringSubmatch(string(reply.JSON))
	if match == nil {
		t.Fatalf("the call was not held: %s", reply.JSON)
	}
	return match[1]
}

func offers(t *testing.T, p pair, tool string) bool {
	t.Helper()
	return slices.Contains(kit.Tools(t, p).Column("name"), tool)
}

// A recorder keeps every request that the store gets.
type recorder struct {
	mu   sync.Mutex
	text strings.Builder
}

func (rec *recorder) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		rec.mu.Lock()
		rec.text.Write(dump)
		rec.mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

func (rec *recorder) String() string {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	return rec.text.String()
}

func TestAGrantReachesOnlyMCPAndLeavesNoSecret(t *testing.T) {
	t.Parallel()
	var seen recorder
	s := newSite(t, siteConfig{store: seen.wrap, flags: []string{"--log-level=debug"}})
	a := s.app(t)
	session := s.signIn(t, "owner", "sandbox", "").Body.Get("data.token").Text()
	code := s.allow(t, session, a.query(), "manager").Query().Get("code")
	first := s.pairOf(t, a.exchange(t, code))
	tokens := s.pairOf(t, a.refresh(t, first.refresh))
	tokens.Call(t, "refund_order", kit.JSON(`{"order_id":10,"amount_minor":150000,"reason":"`+tokens.Token+`","dry_run":true}`)).OK(t)
	tokens.Call(t, "refund_order", smallRefund).OK(t)
	id := hold(t, tokens)
	for _, token := range []string{tokens.Token, tokens.refresh, code} {
		for _, path := range []string{"me", "audit", "activity", "approvals", "approvals/" + id, "limits", "tools"} {
			s.As(token).Do(t, http.MethodGet, admin+path, "").Want(t, http.StatusForbidden)
		}
		for _, path := range []string{"approvals/" + id + "/approve", "approvals/" + id + "/deny", "undo"} {
			s.As(token).Do(t, http.MethodPost, admin+path, "{}").Want(t, http.StatusForbidden)
		}
		s.answer(t, token, a.query(), `{"allow":true,"profile":"manager"}`).Want(t, http.StatusForbidden)
		s.As(token).Do(t, http.MethodGet, routes+"consent?"+a.query(), "").Want(t, http.StatusForbidden)
		s.As(token).Do(t, http.MethodPost, "/api/admin/auth-logout", "").Want(t, http.StatusNoContent)
	}
	tokens.wantAlive(t)

	wantAbsent(t, "what the store got", seen.String(), "mco_")
	kit.Contains(t, seen.String(), "POST /api/admin/auth-refresh")
	_, refund, _ := strings.Cut(seen.String(), "POST /api/admin/orders/6/refund")
	kit.Equal(t, "the refund's credential", regexp.MustCompile(`Bearer \S+`).FindString(refund), "Bearer "+session)

	secrets := []string{session, base64.RawStdEncoding.EncodeToString([]byte(session)), s.store.Admin.Token, code, first.Token, first.refresh, tokens.Token, tokens.refresh}
	a.connect(t, s.store.Admin.Token, "analyst").wantAlive(t)
	files, err := filepath.Glob(filepath.Join(s.home.Data, "trail.db*"))
	kit.Check(t, err)
	var stored []byte
	for _, file := range files {
		data, err := os.ReadFile(file)
		kit.Check(t, err)
		stored = append(stored, data...)
	}
	kit.Contains(t, string(stored), "grant:test-app-")
	wantAbsent(t, "the database", string(stored), secrets...)
	wantAbsent(t, "the log", s.replicas[0].Stop(t).Stderr, secrets...)
}

func TestAGrantHasNoMoreThanWasGiven(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a := s.app(t)
	exchanged := a.exchange(t, a.code(t, "scope=read"))
	exchanged.Want(t, http.StatusOK, `"scope":"read"`)
	clerk := s.store.Session(t, "agent.dispatch", "orders.read")
	for name, p := range map[string]pair{
		"the scope read": s.pairOf(t, a.refresh(t, s.pairOf(t, exchanged).refresh, "scope=read write")),
		"the profile":    a.connect(t, s.owner, "analyst"),
		"the person":     a.connect(t, clerk, "manager"),
	} {
		p.wantAlive(t)
		kit.Equal(t, "a refund is offered despite "+name, offers(t, p, "refund_order"), false)
		p.Post(t, refund)
	}
	s.store.Admin.Data(t, "/api/admin/orders/6").Want(t, `{"refunded":{"amount_minor":0}}`)
	kit.Contains(t, string(s.As(clerk).Data(t, routes+"consent?"+a.query()).Get("profiles")), `"withheld":[`, "Refund an order")

	// A server whose folder has lost the profile gives the grant nothing.
	tokens := a.connect(t, s.owner, "manager")
	s.home.Tools = t.TempDir()
	kit.WriteFile(t, filepath.Join(s.home.Tools, "order.yaml"), "name: order\ndescription: Shows an order.\nservice: orders.get\nrights: [orders.read]\nmutating: false\ninput: {id: \"6\"}\n")
	bare := s.home.Serve(t, "--public-url", s.URL)
	bare.Call(t, "order", `{}`).OK(t)
	wantAbsent(t, "the answer", string(bare.As(tokens.Token).Post(t, kit.ToolCall(1, "order", `{}`)).Body), "GC-000006")
}

func TestAGrantFollowsItsPersonsRights(t *testing.T) {
	t.Parallel()
	shop := filepath.Join(t.TempDir(), "shop.db")
	s := newSite(t, siteConfig{shop: shop})
	a := s.app(t)
	replaceRight := func(old, replacement string) {
		_, err := openSQLite(t, shop).ExecContext(t.Context(), `UPDATE credentials SET doc = replace(doc, ?, ?)`, old, replacement)
		kit.Check(t, err)
	}
	refunder := func() string { return s.store.Session(t, "agent.dispatch", "orders.read", "orders.refund") }

	leaver := refunder()
	tokens, unused := a.connect(t, leaver, "manager"), s.allow(t, leaver, a.query(), "manager").Query().Get("code")
	kit.Check(t, s.store.Shop.Revoke(leaver))
	a.wantEnded(t, tokens)
	wantFault(t, a.exchange(t, unused), "invalid_grant")

	tokens = a.connect(t, refunder(), "manager")
	tokens.Call(t, "refund_order", smallRefund).OK(t)
	replaceRight("orders.refund", "catalog.read")
	kit.Contains(t, string(tokens.Call(t, "refund_order", `{"order_id":6,"amount_minor":7}`).JSON), "orders.refund")
	tokens.wantAlive(t)
	replaceRight("agent.dispatch", "agent.read")
	tokens.Post(t, kit.ToolCall(1, "refund_order", smallRefund)).Want(t, http.StatusUnauthorized)
	// It stays ended when the right comes back.
	replaceRight("agent.read", "agent.dispatch")
	a.wantEnded(t, tokens)
	kit.Equal(t, "ended grants", strings.Count(s.mcpctl(t, "grants", "list").Stdout, "revoked"), 2)
	s.store.Admin.Data(t, "/api/admin/orders/6").Want(t, `{"refunded":{"amount_minor":500}}`)
}

func TestTheGrantsCommands(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a := s.appOf(t, `{"client_name":"Test\u001b[2J\u202e\nApp","redirect_uris":["`+callback+`"]}`)
	tokens := a.connect(t, s.owner, "manager")
	s.grants(t).Want(t, `[{"revoked_at":null,"profile":"manager","created_by":"user:1","client_name":"Test [2J App"}]`)
	name := strings.TrimPrefix(s.grants(t).Get("0.name").Text(), "grant:")
	wantAbsent(t, "the list of keys", s.mcpctl(t, "keys", "list").Stdout, name)

	s.mcpctl(t, "grants", "pause", name).Want(t, 0, "grant:"+name+" is paused")
	s.mcpctl(t, "grants", "list").Want(t, 0, name, "paused", "manager", "user:1")
	tokens = s.pairOf(t, a.refresh(t, tokens.refresh))
	tokens.Call(t, "refund_order", smallRefund).Refused(t, "paused")
	tokens.wantAlive(t)
	s.mcpctl(t, "grants", "resume", name).Want(t, 0, "Nothing is paused")
	tokens.Call(t, "refund_order", smallRefund).OK(t)

	for _, command := range []string{"pause", "revoke"} {
		s.mcpctl(t, "grants", command, "nobody").Want(t, 1, "no grant named")
	}
	s.mcpctl(t, "grants", "revoke", "grant:"+name).Want(t, 0)
	a.wantEnded(t, tokens)
	s.mcpctl(t, "audit", "verify").Want(t, 0)
}

func TestTheOwnerApprovesAndUndoesTheCallsOfTheirOwnGrant(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a, owner := s.app(t), s.As(s.owner)
	tokens := a.connect(t, s.owner, "manager")
	name := s.grants(t).Get("0.name").Text()
	owner.Do(t, http.MethodPost, admin+"approvals/"+hold(t, tokens)+"/approve", `{"run":true}`).Want(t, http.StatusOK, `"result"`)
	s.store.Admin.Data(t, "/api/admin/orders/10").Want(t, `{"refunded":{"amount_minor":150000}}`)
	owner.Trail(t, "tool=refund_order&outcome=ok").Want(t, kit.JSON(`[{"caller":"`+name+`","profile":"manager"}]`))

	title := func() kit.JSON { return s.store.Admin.Data(t, "/api/admin/products/1").Get("title") }
	before := title()
	for _, undo := range []func(row kit.JSON){
		func(row kit.JSON) {
			owner.Do(t, http.MethodPost, admin+"undo", `{"row":`+row+`}`).Want(t, http.StatusOK)
		},
		func(row kit.JSON) { tokens.Call(t, "undo_change", `{"row":`+row+`}`).OK(t) },
	} {
		tokens.Call(t, "update_product", `{"product_id":1,"title":"Renamed"}`).OK(t)
		kit.Equal(t, "title", title(), `"Renamed"`)
		undo(owner.Trail(t, "tool=update_product").Get("0.id"))
		kit.Equal(t, "title after the undo", title(), before)
	}

	// A held call dies with its grant.
	reply := tokens.Call(t, "refund_order", smallRefund)
	reply.Refused(t, "held for approval")
	a.revoke(t, tokens.Token).Want(t, http.StatusOK)
	answer := owner.Do(t, http.MethodPost, admin+"approvals/"+heldAs.FindStringSubmatch(string(reply.JSON))[1]+"/approve", `{"run":true}`)
	kit.Contains(t, string(answer.Body), "revoked")
	s.store.Admin.Data(t, "/api/admin/orders/6").Want(t, `{"refunded":{"amount_minor":0}}`)
}

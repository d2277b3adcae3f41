// Package oauth connects apps to the built mcpctl, from the bare URL to the end of the grant.
package oauth

import (
	"database/sql"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	kit.Main(m)
}

// A site is a store and its replicas behind one public URL. Its client has no token.
type site struct {
	kit.Client
	store    *kit.Store
	home     *kit.Home
	replicas []*kit.Server
	// owner is a session of the shop's owner.
	owner    string
	postgres string
}

type siteConfig struct {
	// postgres is a database for two replicas. Without it there is one, on SQLite.
	postgres string
	// public is the URL of a proxy that the test starts itself.
	public string
	store  kit.Middleware
	// shop is a file to keep the store in.
	shop  string
	flags []string
}

func newSite(t *testing.T, cfg siteConfig) *site {
	t.Helper()
	s := &site{store: kit.NewStore(t, kit.StoreConfig{MCPModule: true, Wrap: cfg.store, Path: cfg.shop}), postgres: cfg.postgres}
	s.home, s.owner = s.store.Home(t), s.store.SignIn(t, "owner")
	var turn atomic.Int64
	balancer := kit.Proxy(func(r *httputil.ProxyRequest) {
		target, _ := url.Parse(s.replicas[int(turn.Add(1))%len(s.replicas)].URL)
		r.SetURL(target)
		r.Out.Header["X-Forwarded-For"] = r.In.Header["X-Forwarded-For"]
	})
	front := httptest.NewUnstartedServer(balancer)
	t.Cleanup(front.Close)
	if s.URL = cfg.public; s.URL == "" {
		s.URL = "http://" + front.Listener.Addr().String()
	}
	flags := append([]string{"--public-url", s.URL}, cfg.flags...)
	if cfg.postgres == "" {
		s.home.Flags = append(s.home.Flags, "--data", s.home.Data)
	} else {
		s.home.Flags = append(s.home.Flags, "--db", cfg.postgres)
		s.replicas = append(s.replicas, s.home.Serve(t, flags...))
	}
	s.replicas = append(s.replicas, s.home.Serve(t, flags...))
	front.Start()
	return s
}

func (s *site) mcpctl(t *testing.T, args ...string) kit.Exit {
	t.Helper()
	return s.home.Run(t, append(args, s.home.Flags...)...)
}

func (s *site) grants(t *testing.T) kit.JSON {
	t.Helper()
	return kit.JSON(s.mcpctl(t, "grants", "list", "--json").Stdout).Get("grants")
}

func openSQLite(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(60000)")
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, db.Close()) })
	return db
}

// age moves a column's times into the past, in the rows that fit, and returns how many there were.
func (s *site) age(t *testing.T, table, column, where string, by time.Duration) int {
	t.Helper()
	statement := fmt.Sprintf("UPDATE %s SET %[2]s = %[2]s - %d", table, column, by.Microseconds())
	var db *sql.DB
	if s.postgres == "" {
		db = openSQLite(t, filepath.Join(s.home.Data, "trail.db"))
	} else {
		address, err := url.Parse(s.postgres)
		kit.Check(t, err)
		// Row security shows the server's role only a store that it has named.
		address.User = url.User("postgres")
		db, err = sql.Open("pgx", address.String())
		kit.Check(t, err)
		defer db.Close()
		statement += " * interval '1 microsecond'"
	}
	result, err := db.ExecContext(t.Context(), statement+" WHERE "+where)
	kit.Check(t, err)
	rows, err := result.RowsAffected()
	kit.Check(t, err)
	return int(rows)
}

func (s *site) expireAccess(t *testing.T) {
	t.Helper()
	if s.age(t, "mcp_tokens", "expires_at", "kind = 'access'", time.Hour) == 0 {
		t.Fatal("there is no access token")
	}
}

// refreshes counts the refresh tokens that have been used.
func (s *site) refreshes(t *testing.T) int {
	t.Helper()
	return s.age(t, "mcp_tokens", "used_at", "kind = 'refresh' AND uses > 0", 0)
}

func wantAbsent(t *testing.T, where, text string, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		if strings.Contains(text, secret) {
			t.Errorf("%s has %q", where, secret)
		}
	}
}

package conformance

import (
	"bufio"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var consentLink = regexp.MustCompile(`/x/mcp/oauth/authorize(\?[^\s\x1b]+)`)

func TestTheOfficialAuthorizationScenarios(t *testing.T) {
	t.Parallel()
	needNode(t, suiteScript)
	store := kit.NewStore(t, kit.StoreConfig{})
	// The server must be told its address before it starts.
	front := httptest.NewUnstartedServer(nil)
	t.Cleanup(front.Close)
	issuer := "http://" + front.Listener.Addr().String()
	server := store.Home(t).Serve(t, "--public-url", issuer)
	target, err := url.Parse(server.URL)
	kit.Check(t, err)
	front.Config.Handler = kit.Proxy(func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
	})
	front.Start()
	id := server.Do(t, http.MethodPost, "/x/mcp/oauth/register", `{"redirect_uris":["http://127.0.0.1/callback"]}`).Body.Get("client_id").Text()

	// The second scenario needs what the first has found, so they share a run.
	dir, port := t.TempDir(), kit.Port(t)
	cmd := node(t, suiteScript, "authorization", "--url", issuer, "--resource", issuer+"/mcp", "--client-id", id, "--port", port, "--output-dir", dir)
	out, err := cmd.StdoutPipe()
	kit.Check(t, err)
	kit.Check(t, cmd.Start())
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if link := consentLink.FindStringSubmatch(lines.Text()); link != nil {
			answer := server.Do(t, http.MethodPost, "/x/mcp/oauth/consent"+link[1], `{"allow":true,"profile":"analyst"}`)
			awaitListener(t, port)
			kit.Client{URL: answer.Body.Get("data.redirect").Text()}.Do(t, http.MethodGet, "", "").Want(t, http.StatusOK)
		}
	}
	_ = cmd.Wait() // a failed check also fails the command, so the reports decide
	for _, scenario := range []string{"authorization-server-metadata-endpoint", "authorization-code-grant"} {
		t.Run(scenario, func(t *testing.T) { judge(t, "", scenario, reportOf(t, dir, scenario)) })
	}
}

// awaitListener is needed since the suite prints its link before it listens.
func awaitListener(t *testing.T, port string) {
	t.Helper()
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(20 * time.Millisecond) {
		if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", "127.0.0.1:"+port); err == nil {
			kit.Check(t, conn.Close())
			return
		}
	}
}

func reportOf(t *testing.T, dir, scenario string) (checks []check) {
	t.Helper()
	reports, _ := filepath.Glob(filepath.Join(dir, "*"+scenario+"*", "checks.json"))
	if len(reports) != 1 {
		t.Fatalf("the suite wrote %d reports", len(reports))
	}
	report, err := os.ReadFile(reports[0])
	kit.Check(t, err)
	kit.Check(t, json.Unmarshal(report, &checks))
	if len(checks) == 0 {
		t.Fatal("the suite checked nothing")
	}
	return checks
}

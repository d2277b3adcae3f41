package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMetricsAndLogs(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t, "--sandbox")
	copyTools(t, home)
	server := home.Serve(t, "--metrics-listen=127.0.0.1:0", "--log-format=json")
	server.Call(t, "get_order", `{"id":1}`).OK(t)
	server.Call(t, "refund_order", `{"order_id":7,"reason":"private words"}`).Refused(t, "conflict")
	server.Call(t, "invented", "").Fault(t, invalidParams)
	addTool(t, home, "broken.yaml", "name: x")
	server.AwaitLog(t, "reload refused")

	text := scrape(t, server)
	kit.Contains(t, text, `gocommerce_mcp_calls_total{outcome="ok",tool="get_order"} 1`, `gocommerce_mcp_calls_total{outcome="error",tool="refund_order"} 1`,
		`mcp_server_operation_duration_seconds_count{gen_ai_tool_name="get_order",mcp_method_name="tools/call"} 1`,
		`gocommerce_mcp_reloads_total{outcome="error"} 1`, "gocommerce_mcp_dropped_read_rows_total 0")
	kit.Equal(t, "a client made a series", strings.Contains(text, "invented"), false)
	server.Do(t, http.MethodGet, "/metrics", "").Want(t, http.StatusNotFound)

	log := server.Stop(t).Stderr
	kit.Equal(t, "the log holds arguments or the token", strings.Contains(log, "private") || strings.Contains(log, server.Token), false)
	lines := strings.Split(strings.TrimSpace(log), "\n")
	kit.JSON(lines[0]).Want(t, `{"msg":"serving"}`)
	kit.JSON(lines[1]).Want(t, `{"msg":"call","tool":"refund_order","caller":"token","outcome":"error","reason":"conflict"}`)
	kit.JSON(lines[len(lines)-1]).Want(t, `{"msg":"stopped"}`)

	failed := home.Run(t, "serve", "--sandbox", "--log-format=json", "--tools", home.Tools)
	failed.Want(t, 1, "broken.yaml")
	kit.JSON(failed.Stderr).Want(t, `{"level":"ERROR","msg":"failed"}`)
}

func scrape(t *testing.T, server *kit.Server) string {
	t.Helper()
	metrics := kit.Client{URL: regexp.MustCompile(`Metrics +(\S+)/metrics`).FindStringSubmatch(server.Banner)[1]}
	return string(metrics.Do(t, http.MethodGet, "/metrics", "").Body)
}

func TestCallersWhoAreNotLetInAreSeen(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	key := makeKey(t, home, "agent", "orders.read")
	home.Env = append(home.Env, kit.TokenEnv+"=rotated-away")
	server := home.Serve(t, "--metrics-listen=127.0.0.1:0")
	kit.Contains(t, scrape(t, server), `refused_requests_total{status="503"} 0`, "shed_requests_total 0",
		`reloads_total{outcome="error"} 0`, `calls_total{outcome="unknown",tool="refund_order"} 0`)

	call := kit.ToolCall(1, "get_order", `{"id":1}`)
	server.As("").Post(t, call).Want(t, http.StatusUnauthorized)
	for range 3 {
		server.As(key).Post(t, call).Want(t, http.StatusServiceUnavailable, "agent keys cannot be served")
	}
	kit.Contains(t, scrape(t, server), `refused_requests_total{status="401"} 1`, `refused_requests_total{status="503"} 3`)
	log := server.Stop(t).Stderr
	kit.Contains(t, log, "callers cannot be let in", kit.TokenEnv)
	kit.Equal(t, "the log holds a credential", strings.Contains(log, key) || strings.Contains(log, "rotated-away"), false)
}

func TestReadinessNamesWhatIsDown(t *testing.T) {
	t.Parallel()
	_, healthy := serve(t, kit.StoreConfig{})
	healthy.As("").Do(t, http.MethodGet, "/health/ready", "").Want(t, http.StatusOK, "ready")

	_, noStore := serve(t, kit.StoreConfig{Wrap: func(http.Handler) http.Handler { return http.NotFoundHandler() }})
	noStore.Do(t, http.MethodGet, "/health/ready", "").Want(t, http.StatusServiceUnavailable, `not ready: store"`)
	noStore.Do(t, http.MethodGet, "/health", "").Want(t, http.StatusOK)

	postgres := pgtest.Start(t)
	_, noTrail := serve(t, kit.StoreConfig{}, "--db", postgres.NewDatabase(t))
	postgres.Crash(t)
	noTrail.Do(t, http.MethodGet, "/health/ready", "").Want(t, http.StatusServiceUnavailable, `not ready: trail"`)
}

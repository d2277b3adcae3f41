//go:build linux

package operating

import (
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const alerts = "../../examples/alerts"

func scrape(t *testing.T, server *kit.Server) string {
	t.Helper()
	address := regexp.MustCompile(`Metrics +(\S+)`).FindStringSubmatch(server.Banner)[1]
	return string(kit.Client{URL: address}.Do(t, http.MethodGet, "", "").Body)
}

// sample returns the value of the first series that has this name and these labels.
func sample(metrics, name string, labels ...string) string {
	for line := range strings.Lines(metrics) {
		matches := strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"{")
		for _, label := range labels {
			matches = matches && strings.Contains(line, label)
		}
		if fields := strings.Fields(line); matches {
			return fields[len(fields)-1]
		}
	}
	return ""
}

func TestHoldsRefusalsAndDoubtsAreCounted(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{Wrap: kit.OnWrites(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(http.StatusBadGateway)
	})}).Home(t)
	server := home.Serve(t, "--metrics-listen", "127.0.0.1:0")
	bot := server.As(newKey(t, home, "bot", "--profile", "support"))

	// increase() misses a series that first appears with its first event.
	rules, err := os.ReadFile(alerts + "/rules.yaml")
	kit.Check(t, err)
	watched, metrics := regexp.MustCompile(`increase\((\w+)\{?([^}\[]*)`).FindAllStringSubmatch(string(rules), -1), scrape(t, server)
	kit.Equal(t, "series that the alerts watch", len(watched), strings.Count(string(rules), "alert:"))
	for _, series := range watched {
		kit.Equal(t, series[1]+" at the start", sample(metrics, series[1], series[2]), "0")
	}

	bot.Call(t, "get_order", `{"id":6}`).OK(t)
	bot.Call(t, "refund_order", `{"order_id":6,"amount_minor":15000}`).Refused(t, "held for approval")
	bot.Call(t, "refund_order", `{"order_id":10,"amount_minor":50001,"dry_run":true}`).OK(t)
	for range 2 {
		bot.Call(t, "refund_order", `{"order_id":10,"amount_minor":50001}`).Refused(t, "over the limit")
	}
	bot.Call(t, "refund_order", `{"order_id":6,"amount_minor":100}`).Refused(t, "outcome unknown")
	kit.Equal(t, "unknown outcomes", sample(scrape(t, server), "gocommerce_mcp_unknown_outcomes_total"), "1")
	// Carrying the plan on sends nothing again, so it adds no doubt.
	manager := server.As(newKey(t, home, "manager", "--profile", "manager"))
	for range 2 {
		manager.Call(t, "batch", `{"tool":"create_fulfillment","rows":[{"number":"GC-000003"}],"idempotency_key":"parcels"}`).Refused(t, "May or may not")
	}

	metrics = scrape(t, server)
	const duration = "mcp_server_operation_duration_seconds"
	kit.Equal(t, "holds", sample(metrics, "gocommerce_mcp_holds_total"), "1")
	kit.Equal(t, "refusals by a limit", sample(metrics, "gocommerce_mcp_limit_refusals_total"), "2")
	kit.Equal(t, "unknown outcomes, with the plan's", sample(metrics, "gocommerce_mcp_unknown_outcomes_total"), "2")
	kit.Equal(t, "timed reads", sample(metrics, duration+"_bucket", `gen_ai_tool_name="get_order"`, `mcp_method_name="tools/call"`, `le="300"`), "1")
	kit.Equal(t, "timed failures", sample(metrics, duration+"_count", `gen_ai_tool_name="refund_order"`, `error_type="tool_error"`), "4")
}

func TestPromtoolAcceptsTheAlerts(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("promtool"); err != nil {
		lacking(t, "promtool is not on PATH")
	}
	for command, file := range map[string]string{"check": "rules.yaml", "test": "rules_test.yaml"} {
		// go test notes what is opened here, but not what promtool opens.
		_, err := os.ReadFile(alerts + "/" + file)
		kit.Check(t, err)
		if out, err := exec.CommandContext(t.Context(), "promtool", command, "rules", alerts+"/"+file).CombinedOutput(); err != nil {
			t.Errorf("promtool %s rules: %v\n%s", command, err, out)
		}
	}
}

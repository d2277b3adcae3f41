package e2e

import (
	"os"
	"os/exec"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestTheInspectorListsAndCallsTools(t *testing.T) {
	t.Parallel()
	program := os.Getenv("MCP_INSPECTOR")
	if program == "" {
		t.Skip(`needs the MCP Inspector: run "npm ci" in e2e/node, and set MCP_INSPECTOR to the absolute path of its node_modules/.bin/mcp-inspector`)
	}
	for _, era := range []string{"legacy", "modern"} {
		t.Run(era, func(t *testing.T) {
			t.Parallel()
			store, server := serve(t, kit.StoreConfig{})
			inspect := func(args ...string) kit.JSON {
				t.Helper()
				cmd := exec.CommandContext(t.Context(), program, append([]string{
					"--cli", server.URL + "/mcp", "--transport", "http", "--protocol-era", era, "--header", "Authorization: Bearer " + server.Token,
				}, args...)...)
				cmd.Env, cmd.Stderr = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}, t.Output()
				out, err := cmd.Output()
				kit.Check(t, err)
				return kit.JSON(out)
			}
			wantNames(t, inspect("--method", "tools/list").Get("tools"), allTools...)
			inspect("--method", "tools/call", "--tool-name", "refund_order", "--tool-arg", "order_id=6", "--tool-arg", "amount_minor=500").
				Get("structuredContent").Want(t, refundedOnce)
			order(t, store.Admin, 6).Want(t, refundedOnce)
		})
	}
}

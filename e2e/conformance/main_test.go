// Package conformance holds the built mcpctl to the official MCP suite and to
// the TypeScript SDK's client. docs/operating.md has the results.
package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMain(m *testing.M) { kit.Main(m) }

const (
	suiteScript = "node_modules/@modelcontextprotocol/conformance/dist/index.js"
	sdkPackage  = "node_modules/@modelcontextprotocol/sdk/package.json"
)

// needNode skips the test unless Node and this file of e2e/node are installed.
func needNode(t *testing.T, file string) {
	t.Helper()
	_, err := exec.LookPath("node")
	if err == nil {
		_, err = os.Stat(filepath.Join("../node", file))
	}
	if err == nil {
		return
	}
	stop := t.Skipf
	if os.Getenv("REQUIRE_TEST_TOOLS") != "" {
		stop = t.Fatalf
	}
	stop(`needs Node 22 and "npm ci" in e2e/node, which "make conformance" runs: %v`, err)
}

func node(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "node", args...)
	cmd.Dir, cmd.Env = "../node", []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	return cmd
}

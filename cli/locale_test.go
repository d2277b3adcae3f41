package cli_test

import (
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/cli"
)

func TestTheSandboxKeepsItsCurrencyUntilAReset(t *testing.T) {
	data := t.TempDir()
	for _, step := range []struct {
		command string
		code    int
		want    string
	}{
		{"call --sandbox --currency JPY --timezone Asia/Tokyo store_info", 0, "JPY"},
		{"call --sandbox store_info", 0, "JPY"},
		{"call --sandbox --timezone UTC store_info", 1, "--reset"},
		{"sandbox --currency KWD --listen nowhere", 1, "--reset"},
		// The address is refused after the reset, so that no server is left running.
		{"sandbox --reset --currency KWD --listen nowhere", 1, "nowhere"},
		{"call --sandbox --timezone Asia/Tokyo store_info", 0, "KWD"},
		{"call --currency JPY store_info", 2, "go with --sandbox"},
	} {
		var out strings.Builder
		cfg := cli.Config{Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }}
		code := cli.Run(t.Context(), cfg, append(strings.Fields(step.command), "--data", data))
		if code != step.code || !strings.Contains(out.String(), step.want) {
			t.Fatalf("%s: exit %d, want %d and %q:\n%s", step.command, code, step.code, step.want, &out)
		}
	}
}

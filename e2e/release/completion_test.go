package release

import (
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestCompletion(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	kit.WriteFile(t, filepath.Join(home.Dir, "mine", "check.yaml"),
		"name: check\ndescription: Check the shop.\nservice: store.diagnostics\nrights: [store.operate]\nmutating: false\n")
	kit.WriteFile(t, filepath.Join(home.Dir, "broken", "check.yaml"), "name: [")
	// Cobra's last line tells the shell what else to offer.
	const files, nothingElse, folders = ":0", ":4", ":16"
	for _, c := range []struct{ typed, values, directive string }{
		{"call get_", "get_order get_product", nothingElse},
		{"call get_order ", "", nothingElse},
		{"call --read-only refund", "", nothingElse},
		{"call add_option", "", nothingElse},
		{"call --toolsets all add_option", "add_option_value", nothingElse},
		{"call --tools mine ", "check", nothingElse},
		{"call --tools broken ", "", nothingElse},
		{"serve --disable get_order,refund", "get_order,refund_order get_order,refund_return", nothingElse},
		{"serve --toolsets ", "all bulk customers daily insights merchandising modules order-desk rates returns self selling stock", nothingElse},
		{"serve --toolsets stock,ret", "stock,returns", nothingElse},
		{"serve --rights orders.ref", "orders.refund", nothingElse},
		{"serve --log-format ", "json text", nothingElse},
		{"serve --tools ", "", folders},
		{"serve --data ", "", folders},
		{"serve --tls-cert ", "", files},
		{"serve --listen ", "", nothingElse},
		{"validate ", "", folders},
		{"validate --format ", "github json text", nothingElse},
		{"audit export --format ", "csv jsonl", nothingElse},
		{"audit list --tool add_option", "add_option_value", nothingElse},
		{"audit list --outcome ", "dry_run error held ok partial pending replayed unknown", nothingElse},
		{"audit resolve 7 ", "error ok", nothingElse},
	} {
		exit := home.Run(t, strings.Split("__complete "+c.typed, " ")...)
		exit.Want(t, 0)
		kit.Equal(t, c.typed, strings.Join(strings.Fields(exit.Stdout), " "), strings.TrimSpace(c.values+" "+c.directive))
	}
}

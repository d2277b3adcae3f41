package release

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// The profile capped has made one refund, of 7.00. Only its footprint can tell a replay so.
func wantStoredFootprint(t *testing.T, tr *trail) {
	t.Helper()
	stricter := t.TempDir()
	kit.Check(t, os.CopyFS(stricter, os.DirFS(tr.tools(t))))
	kit.WriteFile(t, filepath.Join(stricter, "capped.yaml"), strings.ReplaceAll(readFile(t, stricter, "capped.yaml"), "10.00", "6.99"))
	kit.JSON(tr.do(t, "replay", "capped", "--tools", stricter, "--since", "876000h", "--json")).
		Want(t, `{"judged":1,"unrecorded":0,"was":{"run":1},"refused":{"count":1},"limits":[{"peak":700}]}`)
}

// The file allows 10.00, and the adjustment 20.00.
func wantStoredAdjustment(t *testing.T, raised *trail) {
	t.Helper()
	raised.call(t, "refund", `{"id":3,"amount_minor":2001}`).Want(t, 1, "over the limit")
	raised.call(t, "refund", `{"id":3,"amount_minor":2000}`).Want(t, 0)
}

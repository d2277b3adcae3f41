//go:build mutations

package modeltest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// TestTheModelNoticesAMissingCheck takes one check out of the product at a time.
func TestTheModelNoticesAMissingCheck(t *testing.T) {
	for name, c := range map[string]struct{ file, check, without, complaint string }{
		"revocation":       {"policy/decide.go", `case facts.CallerEnded != "":`, "case false:", "started after a revocation"},
		"earlier answer":   {"policy/decide.go", "case facts.Answered:", "case false:", "paid twice"},
		"write in doubt":   {"policy/decide.go", "case facts.Duplicate != nil:", "case false:", "paid twice"},
		"denial":           {"policy/decide.go", "case facts.Denial != nil:", "case false:", "without a person's yes"},
		"approval's cover": {"policy/decide.go", "case !approval.covers(claim, d):", "case false:", "without an approval that showed it"},
	} {
		t.Run(name, func(t *testing.T) {
			path, err := filepath.Abs(filepath.Join("..", "..", c.file))
			testkit.Check(t, err)
			source, err := os.ReadFile(path)
			testkit.Check(t, err)
			testkit.Contains(t, string(source), c.check)

			mutant, overlay := filepath.Join(t.TempDir(), "mutant.go"), filepath.Join(t.TempDir(), "overlay.json")
			testkit.Check(t, os.WriteFile(mutant, []byte(strings.Replace(string(source), c.check, c.without, 1)), 0o600))
			testkit.Check(t, os.WriteFile(overlay, []byte(testkit.Encode(t, map[string]map[string]string{"Replace": {path: mutant}})), 0o600))
			output, _ := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-run", "ExtraMoney/sqlite", ".").CombinedOutput()
			testkit.Contains(t, string(output), c.complaint)
		})
	}
}

package mcp_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const oldestEngine = "github.com/itswadesh/gocommerce@e235edd6c864ead5a283bce75e673b5be42ae5ea"

func TestInstallStepsNameTheOldestEngine(t *testing.T) {
	for _, path := range []string{
		"go.mod",
		"../../examples/gocommerce/main.go",
		"../../docs/embedding.md",
		"../../.github/workflows/gocommerce.yml",
	} {
		if !strings.Contains(read(t, path), oldestEngine) {
			t.Errorf("%s does not name %s", path, oldestEngine)
		}
	}
	release := regexp.MustCompile(`/gocommerce v\S+`)
	for _, path := range []string{"go.mod", "../../examples/gocommerce/go.mod"} {
		testkit.Equal(t, "the engine release in "+path, release.FindString(read(t, path)), "")
	}
}

func TestBuildForTheRenamedEngine(t *testing.T) {
	const script = "scripts/use-renamed-engine.sh"
	testkit.Contains(t, read(t, "../../docs/embedding.md"), script)
	checkout, err := filepath.Abs("../..")
	testkit.Check(t, err)
	clone := filepath.Join(t.TempDir(), "a clone")
	for _, dir := range []string{"ext/mcp", "examples/gocommerce", "scripts"} {
		testkit.Check(t, os.CopyFS(filepath.Join(clone, dir), os.DirFS(filepath.Join(checkout, dir))))
	}
	// A second run must do no harm.
	for range 2 {
		if output, err := exec.CommandContext(t.Context(), filepath.Join(clone, script)).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}

	// Nothing provides the old path here, so an import that was missed fails the build.
	example := filepath.Join(clone, "examples/gocommerce")
	goMod := strings.Replace(read(t, example+"/go.mod"), "=> ../..\n", fmt.Sprintf("=> %q\n", checkout), 1)
	goMod += "replace github.com/misiki-in/gocommerce => ../../ext/mcp/testdata/gocommerce\n"
	shop := command(t, compile(t, example, goMod), "DATABASE_URL="+pgtest.NewDatabase(t), withToken)
	shop.Args = append(shop.Args, "-stdio")
	converse(t, shop, testkit.ToolCall(1, "get_order", `{"id":2}`)).OK(t).Want(t, `{"id":2}`)
}

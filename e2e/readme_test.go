package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testkit"
)

const readmeFolder = "examples/guarded/tools.d"

func TestTheReadmeShowsTheExampleProfile(t *testing.T) {
	t.Parallel()
	const maxLines = 12
	block := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(readFile(t, "../README.md"))
	if block == nil {
		t.Fatal("the README has no YAML block")
	}
	profile := readFile(t, filepath.Join("..", readmeFolder, "helpdesk.yaml"))
	kit.Equal(t, "the README's first YAML block", block[1], profile)
	if lines := strings.Count(profile, "\n"); lines > maxLines {
		t.Errorf("the profile has %d lines, and may have %d", lines, maxLines)
	}
}

func TestTheReadmeShowsWhatExplainPrints(t *testing.T) {
	t.Parallel()
	steps := tutorialSteps(readFile(t, "../README.md"))
	if len(steps) != 1 {
		t.Fatalf("the README shows the output of %d commands, and this test checks one", len(steps))
	}
	kit.Equal(t, "the command", steps[0].command, "mcpctl explain helpdesk --tools "+readmeFolder)
	folder, err := filepath.Abs(filepath.Join("..", readmeFolder))
	if err != nil {
		t.Fatal(err)
	}
	printed := kit.NewHome(t).Run(t, "explain", "helpdesk", "--tools", folder).Stdout
	kit.Equal(t, "the README's output", steps[0].shown, printed)
}

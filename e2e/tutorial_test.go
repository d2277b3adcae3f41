package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testkit"
)

const tutorialAddress = "127.0.0.1:8081"

// A tutorialStep is a command of the page and the output shown under it.
type tutorialStep struct{ command, shown string }

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	// A command runs on through a here-document, or past a line that ends in a backslash.
	consoleCommand = regexp.MustCompile(`(?m)^\$ (.*<<'EOF'\n(?s:.*?)\nEOF|(?:.*\\\n)*.*)\n`)
)

func tutorialSteps(page string) (steps []tutorialStep) {
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		outputs := consoleCommand.Split(block[1], -1)
		for i, command := range consoleCommand.FindAllStringSubmatch(block[1], -1) {
			steps = append(steps, tutorialStep{command[1], outputs[i+1]})
		}
	}
	return steps
}

// shows reads … as any text within a line, and alone on a line as any lines.
func (s tutorialStep) shows(output string) bool {
	wildcards := strings.NewReplacer("\n…\n", "(?s:\n.*)?", "…", ".*")
	pattern := strings.TrimSuffix(wildcards.Replace(regexp.QuoteMeta(s.shown)), "\n")
	return regexp.MustCompile("^" + pattern + "$").MatchString(strings.TrimSuffix(output, "\n"))
}

func TestTheTutorialRunsAsShown(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil && os.Getenv("REQUIRE_TEST_TOOLS") == "" {
		t.Skip("curl is not installed")
	}
	shell := kit.NewHome(t)
	shell.Program = "/bin/sh"
	shell.Env = append(shell.Env, "PATH="+filepath.Dir(kit.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	address, calls := "", 0
	for _, step := range tutorialSteps(readFile(t, "../docs/tutorial.md")) {
		var output string
		switch {
		case strings.Contains(step.command, "mcpctl serve"):
			server := shell.Start(t, "-c", "exec env "+strings.ReplaceAll(step.command, tutorialAddress, "127.0.0.1:0"))
			for line := ""; !strings.HasPrefix(line, "Settings"); output += line + "\n" {
				line = server.ReadLine(t)
			}
			address = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(output)
			output = strings.ReplaceAll(output, address, tutorialAddress)
		case strings.HasPrefix(step.command, "curl"):
			calls++
			// The server polls its folder, so an edit takes a moment to show.
			for giveUp := time.Now().Add(time.Minute); !step.shows(output) && time.Now().Before(giveUp); time.Sleep(50 * time.Millisecond) {
				output = shell.Run(t, "-c", strings.ReplaceAll(step.command, tutorialAddress, address)).Stdout
			}
		default:
			output = shell.Run(t, "-c", "exec 2>&1\n"+step.command).Stdout
		}
		if !step.shows(output) {
			t.Fatalf("$ %s\n%s\nbut the page shows:\n%s", step.command, output, step.shown)
		}
	}
	kit.Equal(t, "calls to the server", calls, 4)
}

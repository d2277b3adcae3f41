// Package manual holds the README and the docs to what the binary does.
package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const root = "../.."

func TestMain(m *testing.M) { kit.Main(m) }

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	kit.Check(t, err)
	return string(data)
}

func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	t.Helper()
	pages, err := filepath.Glob(root + "/docs/*.md")
	kit.Check(t, err)
	for _, path := range append(pages, root+"/README.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, path, read(t, path))
		})
	}
}

// Each page starts from a new sandbox, in a folder that has only the examples.
func TestConsoleBlocksRunAsShown(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil && os.Getenv("REQUIRE_TEST_TOOLS") == "" {
		t.Skip("curl is not installed")
	}
	eachPage(t, func(t *testing.T, _, text string) {
		reader := kit.NewReader(t, kit.Binary(t))
		kit.Check(t, os.CopyFS(filepath.Join(reader.Dir, "examples"), os.DirFS(root+"/examples")))
		reader.Follow(t, kit.Steps(text))
	})
}

var (
	// A command stands in a block that cannot be run here, or in a sentence.
	mention = regexp.MustCompile("(?m)(?:^|[`(] ?|^[A-Z_]+=\\S+ )mcpctl ([a-z](?:[^`|#)\n\\\\]|\\\\\n)*)")
	flag    = regexp.MustCompile(`(?:^|\s)(--[a-z-]+)`)
	words   = regexp.MustCompile(`^[a-z]+(?: [a-z]+\b)?`)
)

func TestEveryCommandAndFlagThatIsNamedExists(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		home, helps := kit.NewHome(t), map[string]string{}
		for _, found := range mention.FindAllStringSubmatch(text, -1) {
			command := words.FindString(found[1])
			if helps[command] == "" {
				helps[command] = home.Run(t, append(strings.Fields(command), "--help")...).Stdout
			}
			name, _, _ := strings.Cut(command, " ")
			help := helps[command]
			isGroup := strings.Contains(help, "mcpctl "+name+" [command]") && command != name
			if !strings.Contains(help, "Usage:\n  mcpctl "+name) || isGroup {
				t.Errorf("there is no command for %q", found[0])
			}
			for _, named := range flag.FindAllStringSubmatch(found[1], -1) {
				if !regexp.MustCompile(named[1] + `\s`).MatchString(help) {
					t.Errorf("mcpctl %s has no flag %s", command, named[1])
				}
			}
		}
	})
}

var (
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notKept = regexp.MustCompile(`[^\w -]`)
	fenced  = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
)

func TestLinksLeadSomewhere(t *testing.T) {
	eachPage(t, func(t *testing.T, path, text string) {
		for _, found := range link.FindAllStringSubmatch(fenced.ReplaceAllString(text, "code"), -1) {
			target := path
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(path), found[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", found[0], err)
			} else if found[2] != "" && !anchors(read(t, target))[found[2]] {
				t.Errorf("%s: there is no such heading", found[0])
			}
		}
	})
}

func anchors(page string) map[string]bool {
	found := map[string]bool{}
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		found[strings.ReplaceAll(notKept.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")] = true
	}
	return found
}

func TestTheReadmeShowsTheExampleProfile(t *testing.T) {
	const maxLines = 12
	profile := read(t, root+"/examples/guarded/tools.d/helpdesk.yaml")
	kit.Contains(t, read(t, root+"/README.md"), "```yaml\n"+profile+"```")
	if lines := strings.Count(profile, "\n"); lines > maxLines {
		t.Errorf("the profile has %d lines, and may have %d", lines, maxLines)
	}
}

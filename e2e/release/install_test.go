//go:build install

package release

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func repository(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("../..")
	kit.Check(t, err)
	return root
}

func TestInstallFromAnArchive(t *testing.T) {
	root, dist := repository(t), t.TempDir()
	run(t, root, []string{"VERSION=v9.8.7", "PLATFORMS=" + runtime.GOOS + "/" + runtime.GOARCH, "DIST=" + dist}, "scripts/dist.sh")
	name := "mcpctl_v9.8.7_" + runtime.GOOS + "_" + runtime.GOARCH
	sum := sha256.Sum256([]byte(readFile(t, dist, name+".tar.gz")))
	kit.Equal(t, "checksums", readFile(t, dist, "mcpctl_v9.8.7_checksums.txt"), fmt.Sprintf("%x  %s.tar.gz\n", sum, name))

	run(t, dist, nil, "tar", "-xzf", name+".tar.gz")
	folder := filepath.Join(dist, name)
	for _, file := range []string{"LICENSE", "README.md", "docs/tutorial.md", "tools.d/get_order.yaml"} {
		kit.Equal(t, file, readFile(t, folder, file), readFile(t, root, file))
	}
	for _, file := range []string{"mcpctl.bash", "_mcpctl", "mcpctl.fish", "mcpctl.ps1"} {
		kit.Contains(t, readFile(t, folder, "completions", file), "__complete")
	}
	program := filepath.Join(folder, "mcpctl")
	info, err := buildinfo.ReadFile(program)
	kit.Check(t, err)
	kit.Contains(t, info.String(), "CGO_ENABLED=0", "-trimpath=true")
	licences := readFile(t, folder, "THIRD_PARTY_LICENSES")
	for _, module := range info.Deps {
		kit.Contains(t, licences, "===== "+module.Path+": LICENSE")
	}
	wantLinksToResolve(t, folder)
	kit.Equal(t, "version", run(t, folder, nil, program, "version"), "mcpctl v9.8.7\n")
	run(t, folder, nil, program, "validate", "--strict", "tools.d")
	wantSandbox(t, program)
}

var localLink = regexp.MustCompile(`\]\(([^):#]+)[)#]`)

func wantLinksToResolve(t *testing.T, folder string) {
	t.Helper()
	pages, err := filepath.Glob(filepath.Join(folder, "docs", "*.md"))
	kit.Check(t, err)
	for _, page := range append(pages, filepath.Join(folder, "README.md")) {
		for _, link := range localLink.FindAllStringSubmatch(readFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which the archive lacks", filepath.Base(page), link[1])
			}
		}
	}
}

func TestInstallFromAClone(t *testing.T) {
	root, clone, bin := repository(t), t.TempDir(), t.TempDir()
	run(t, clone, nil, "git", "clone", "--quiet", "file://"+root, ".")
	run(t, clone, []string{"GOBIN=" + bin}, "go", "install", "./cmd/mcpctl")
	// The program must need nothing of its source.
	kit.Check(t, os.RemoveAll(clone))
	wantSandbox(t, filepath.Join(bin, "mcpctl"))
}

var firstScreen = regexp.MustCompile(`(?s)## Try it\n.*?\n## `)

// wantSandbox types the README's first screen twice in an empty folder, and then connects to the server.
func wantSandbox(t *testing.T, program string) {
	t.Helper()
	reader := kit.NewReader(t, program)
	steps := kit.Steps(firstScreen.FindString(readFile(t, repository(t), "README.md")))
	reader.Follow(t, steps)
	reader.Follow(t, steps)
	reader.Follow(t, []kit.Step{{
		Command: "KEY=$(mcpctl keys create --sandbox --name demo --profile manager)",
		Shown:   "…\n",
	}, {
		Command: "mcpctl serve --sandbox",
		Shown:   "MCP      http://127.0.0.1:8081/mcp\n…\n",
	}, {
		Command: `curl -s http://127.0.0.1:8081/mcp -H "Authorization: Bearer $KEY" -H 'Content-Type: application/json' ` +
			`-d '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_order","arguments":{"id":10}}}'`,
		Shown: `…"number":"GC-000010"…` + "\n",
	}})
}

package wire

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// Each file is named after a revision. A "send" section holds a message. The
// sections after it hold the answer over HTTP and, where that differs, on stdio.
func TestConversations(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/conversations/*.txtar")
	if len(paths) == 0 {
		t.Fatalf("there are no conversations: %v", err)
	}
	for _, path := range paths {
		revision := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			pinned, err := txtar.ParseFile(path)
			kit.Check(t, err)
			wantFile(t, path, string(txtar.Format(converse(t, revision, pinned))))
		})
	}
}

func converse(t *testing.T, revision string, pinned *txtar.Archive) *txtar.Archive {
	t.Helper()
	tools, err := filepath.Abs("testdata/tools.d")
	kit.Check(t, err)
	newHome := func() *kit.Home {
		home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
		home.Tools = tools
		return home
	}
	overHTTP, overStdio := newHome().Serve(t), newHome().Stdio(t)

	now := &txtar.Archive{Comment: pinned.Comment}
	for _, section := range pinned.Files {
		if section.Name != "send" {
			continue
		}
		message := kit.JSON(strings.TrimSpace(string(section.Data)))
		response := overHTTP.Post(t, message, headers(revision, message)...)
		answer := steady(t, response.Body)
		name := strings.TrimSpace(fmt.Sprintf("answer %d %s", response.Status, response.Header.Get("Content-Type")))
		now.Files = append(now.Files, section, txtar.File{Name: name, Data: []byte(answer)})

		overStdio.WriteLine(t, message)
		if message.Get("id") == "" && message.Get("method") != "" {
			continue
		}
		if line := steady(t, overStdio.Receive(t).JSON); line != answer {
			now.Files = append(now.Files, txtar.File{Name: "answer on stdio", Data: []byte(line)})
		}
	}
	return now
}

func headers(revision string, message kit.JSON) []string {
	all := []string{"Content-Type: application/json", "Accept: application/json, text/event-stream"}
	method := message.Get("method").Text()
	if revision >= "2025-06-18" && method != "initialize" {
		all = append(all, "MCP-Protocol-Version: "+revision)
	}
	if revision >= "2026-07-28" {
		all = append(all, "Mcp-Method: "+method)
	}
	if name := cmp.Or(message.Get("params.name"), message.Get("params.uri")); revision >= "2026-07-28" && name != "" {
		all = append(all, "Mcp-Name: "+name.Text())
	}
	return all
}

var (
	times    = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`)
	versions = regexp.MustCompile(`"version": "[^"]*"`)
	// Reads reach the trail in batches, so they shift the numbers of later rows.
	rowNumbers = regexp.MustCompile(`\b(row|approval|approve) \d+`)
)

// steady takes out what differs from run to run.
func steady(t *testing.T, answer kit.JSON) string {
	t.Helper()
	if answer == "" {
		return ""
	}
	text := times.ReplaceAllString(canonical(t, answer), "TIME")
	text = rowNumbers.ReplaceAllString(text, "$1 N")
	return versions.ReplaceAllString(text, `"version": "VERSION"`)
}

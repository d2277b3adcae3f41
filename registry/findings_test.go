package registry_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

var update = flag.Bool("update", false, "rewrite the expected findings")

// growingList matches lists of keys, services, functions and names, which
// would change every expectation whenever one is added.
var growingList = regexp.MustCompile(`(unknown (?:key|service|function|name) .*expected one of ).*?(, or quote| \(|\n)`)

// Each archive holds a folder of tool files and, last, the findings on it.
func TestFindings(t *testing.T) {
	paths, err := filepath.Glob("testdata/findings/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			last := len(archive.Files) - 1
			if archive.Files[last].Name != "findings" {
				t.Fatal(`the last file must be "findings"`)
			}
			files := fstest.MapFS{}
			for _, f := range archive.Files[:last] {
				files[f.Name] = &fstest.MapFile{Data: f.Data}
			}
			set, findings := registry.Options{Files: files}.Load(nil)
			if (set == nil) != (findings.Err() != nil) {
				t.Errorf("loaded = %t with %d errors", set != nil, findings.Errors())
			}
			for i := range findings {
				findings[i].File = filepath.ToSlash(findings[i].File)
			}
			got := growingList.ReplaceAllString(findings.String(), "$1…$2")
			if *update {
				archive.Files[last].Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want := string(archive.Files[last].Data)
			if got != want {
				t.Errorf("got:\n%s\nwant:\n%s\nrun with -update to accept", got, want)
			}
		})
	}
}

// A load trusts the embedded files, so here they also get every check that an operator's do.
func TestBuiltinsHaveNoFindings(t *testing.T) {
	for _, opts := range []registry.Options{{}, {Files: gocommercemcp.Tools()}} {
		if set, findings := opts.Load(nil); set == nil || len(findings) > 0 {
			t.Errorf("findings:\n%s", findings)
		}
	}
}

func loadText(text string) (*registry.Set, toolfile.Findings) {
	return registry.Options{Files: fstest.MapFS{"t.yaml": {Data: []byte(text)}}}.Load(nil)
}

func mustLoad(t *testing.T, text string) *registry.Tool {
	t.Helper()
	set, findings := loadText(text)
	if set == nil {
		t.Fatalf("did not load:\n%s", findings)
	}
	return set.Served()[0]
}

func wantFinding(t *testing.T, findings toolfile.Findings, text string) {
	t.Helper()
	if !slices.ContainsFunc(findings, func(f toolfile.Finding) bool { return strings.Contains(f.String(), text) }) {
		t.Errorf("no finding says %q:\n%s", text, findings)
	}
}

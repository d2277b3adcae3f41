package registry_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func named(name string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("name: " + name + "\ndescription: A tool.\nservice: orders.list\nrights: [orders.read]\nmutating: false\n")}
}

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
}

func TestWhatIsServed(t *testing.T) {
	files := fstest.MapFS{
		"a.yaml": named("a"), "a.yaml~": named("a"), ".a.yaml.swp": named("a"), "extra/c.yml": named("c"),
		// As a Kubernetes ConfigMap is mounted.
		"..data/b.yaml": named("b"), "b.yaml": link("..data/b.yaml"),
	}
	for _, c := range []struct{ toolsets, disable, want string }{
		{"", "", "a b"}, {"extra", "", "a b c"}, {"all", "a", "b c"},
	} {
		set, findings := registry.Options{Files: files, Toolsets: strings.Fields(c.toolsets), Disable: strings.Fields(c.disable)}.Load(nil)
		if len(findings) > 0 {
			t.Fatal(findings)
		}
		var got []string
		for _, tool := range set.Served() {
			got = append(got, tool.Name)
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%+v: served %v", c, got)
		}
	}
}

func TestFolderFaults(t *testing.T) {
	one := fstest.MapFS{"extra/get_it.yaml": named("get_it")}
	for want, tools := range map[string]registry.Options{
		"there is no tool file":               {Dir: t.TempDir()},
		"the folder cannot be read":           {Dir: filepath.Join(t.TempDir(), "missing")},
		"a.yaml: this is not a readable file": {Files: fstest.MapFS{"a.yaml": link("gone")}},
		`did you mean "extra"?`:               {Files: one, Toolsets: []string{"extar"}},
		`did you mean "get_it"?`:              {Files: one, Disable: []string{"getit"}},
	} {
		set, findings := tools.Load(nil)
		if set != nil {
			t.Errorf("loaded despite %q", want)
		}
		wantFinding(t, findings, want)
	}
}

func TestSizeLimit(t *testing.T) {
	text := string(named("a").Data)
	text += strings.Repeat("#", toolfile.MaxSize-len(text))
	mustLoad(t, text)
	_, findings := loadText(text + "#")
	wantFinding(t, findings, "larger than the limit of 256 KiB")
}

func TestLoopOfLinksEnds(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(".", filepath.Join(dir, "loop")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	_, findings := registry.Options{Dir: dir}.Load(nil)
	wantFinding(t, findings, "nested more than 4 deep")
}

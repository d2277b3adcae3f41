package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const modulePath = "github.com/gocommerce-mcp/gocommerce-mcp"

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	kit.Check(t, err)
	return string(data)
}

// goTool runs the go command offline.
func goTool(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = dir, append(append(os.Environ(), "GOPROXY=off", "GOWORK=off"), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, out)
	}
	return string(out)
}

// buildOutside builds a folder as a module of its own, in a Home that then runs it.
func buildOutside(t *testing.T, folder string) *kit.Home {
	t.Helper()
	kit.Binary(t) // so that a cached pass does not outlive a change of the sources
	root, err := filepath.Abs("..")
	kit.Check(t, err)
	home := kit.NewHome(t)
	kit.Check(t, os.CopyFS(home.Dir, os.DirFS(folder)))
	// Our requirements and sums stand in for "go mod tidy", which needs the network.
	mod := strings.Replace(readFile(t, "../go.mod"), modulePath, "example.com/shop", 1) +
		"\nrequire " + modulePath + " v0.0.0\nreplace " + modulePath + " => \"" + root + "\"\n"
	addTool(t, home, "go.mod", mod)
	addTool(t, home, "go.sum", readFile(t, "../go.sum"))
	home.Program = filepath.Join(home.Dir, "shop")
	goTool(t, home.Dir, nil, "build", "-buildvcs=false", kit.RaceFlag(), "-o", home.Program)
	return home
}

func TestAnOutsideModuleEmbedsTheServer(t *testing.T) {
	t.Parallel()
	p := buildOutside(t, "../examples/embedded").Start(t, "-listen", "127.0.0.1:0")
	url, token := strings.Fields(p.ReadLine(t))[1], strings.Fields(p.ReadLine(t))[1]
	a := connect(t, httpTransport(url, "Bearer "+token), "")
	wantNames(t, a.tools(t), "quote_shipping")
	a.call(t, "quote_shipping", `{"weight_grams":500}`).Want(t, `{"price_minor":450,"carrier":"post"}`)
	a.try(t, "quote_shipping", `{"weight_grams":40000}`).Refused(t, "too_heavy: ")
}

func TestAnOutsideCommandValidatesItsOwnServices(t *testing.T) {
	t.Parallel()
	home := buildOutside(t, "../examples/custom-cli")
	home.Run(t, "validate", "--strict").Want(t, 0, "ok: 1 tool")
	home.Run(t, "call", "--sandbox", "--json", "loyalty_points", `{"total_minor":1999}`).Want(t, 0, `{"points":19}`)

	const file = "tools.d/loyalty_points.yaml"
	addTool(t, home, file, strings.Replace(readFile(t, filepath.Join(home.Dir, file)), "data.points", "data.pionts", 1))
	home.Run(t, "validate").Want(t, 1, file+":12:", "pionts", "points")
}

func TestTheExampleClientSettingsWork(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{})
	fill := strings.NewReplacer("https://shop.example.com", store.URL, "http://127.0.0.1:8081", server.URL, "YOUR_TOKEN", store.Admin.Token)
	files, err := filepath.Glob("../examples/clients/*.json")
	kit.Check(t, err)
	kit.Equal(t, "there are settings", len(files) > 0, true)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var entry struct {
				URL          string
				Args         []string
				Headers, Env map[string]string
			}
			text := kit.JSON(fill.Replace(readFile(t, file))).Get("mcpServers.gocommerce")
			if strings.Contains(string(text), "https:") || strings.Contains(string(text), "example.com") {
				t.Fatalf("an address was not replaced by the test's own: %s", text)
			}
			kit.Check(t, json.Unmarshal([]byte(text), &entry))
			to := httpTransport(entry.URL, entry.Headers["Authorization"])
			if entry.URL == "" {
				home := kit.NewHome(t)
				for name, value := range entry.Env {
					home.Env = append(home.Env, name+"="+value)
				}
				to = commandTransport(t, home.Command(t, entry.Args...))
			}
			connect(t, to, "").call(t, "get_order", `{"id":1}`).Want(t, `{"number":"GC-000001"}`)
		})
	}
}

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestDoctor(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	home.Run(t, "doctor", "--sandbox").Want(t, 0, " 0 failed")
	home.Run(t, "doctor", "--store", store.URL).Want(t, 0, "static admin token", "trail: it can be written", " 0 failed")
	home.Trail(t, "--kind", "all").Want(t, `[]`)

	kit.Check(t, os.WriteFile(filepath.Join(home.Dir, "file"), nil, 0o600))
	blocked := []string{"doctor", "--store", store.URL, "--data", filepath.Join("file", "data")}
	home.Run(t, blocked...).Want(t, 1, "failed   trail", "To do: ", " 1 failed")
	exit := home.Run(t, append(blocked, "--json")...)
	exit.Want(t, 1)
	checks := kit.JSON(exit.Stdout).Get("checks").Items()
	checks[len(checks)-2].Want(t, `{"name":"trail","status":"failed"}`)
	checks[len(checks)-1].Want(t, `{"name":"limits","status":"ok"}`)
	kit.Equal(t, "the token is shown", strings.Contains(exit.Stdout+exit.Stderr, store.Admin.Token), false)
	kit.Equal(t, "writes at the store", store.Writes(), 0)
}

func TestTheContractTestsRunAgainstAStoreByURL(t *testing.T) {
	t.Parallel()
	shop := kit.NewHome(t).Sandbox(t)
	products := func() kit.JSON { return shop.Do(t, http.MethodGet, "/api/admin/products", "").Body.Get("meta.total") }
	before := products()
	env := []string{"GOCOMMERCE_CONTRACT_URL=" + shop.URL, "GOCOMMERCE_CONTRACT_TOKEN=" + shop.Token}
	out := goTool(t, "..", env, "test", kit.RaceFlag(), "-count=1", "-v", "-run", "^TestContract", "./sandbox")
	kit.Equal(t, "the tests reached that store", products() != before, true)
	kit.Equal(t, "a test was skipped in "+out, strings.Contains(out, "--- SKIP"), false)
}

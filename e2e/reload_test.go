package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const reloaded = "tools reloaded"

// saying is a tool that answers with an expression's value.
func saying(name, result string) string {
	return fmt.Sprintf("name: %s\ndescription: Say it.\nservice: store.settings\nrights: []\nmutating: false\nresult: %s\n", name, result)
}

// oneToolHome has a folder whose only tool, "say", answers 1.
func oneToolHome(t *testing.T, store *kit.Store) (home *kit.Home, dir string) {
	t.Helper()
	home = store.Home(t)
	home.Tools = filepath.Join(home.Dir, "tools")
	kit.WriteFile(t, filepath.Join(home.Tools, "say.yaml"), saying("say", "1"))
	return home, home.Tools
}

// saveByRename saves as an editor does, so that no half-written file is seen.
func saveByRename(t *testing.T, path, text string) {
	t.Helper()
	kit.WriteFile(t, path+".tmp", text)
	kit.Check(t, os.Rename(path+".tmp", path))
}

func wantSaid(t *testing.T, c kit.Conn, want kit.JSON) {
	t.Helper()
	kit.Equal(t, "say", c.Call(t, "say", "").OK(t), want)
}

func TestEditsAreServedWithoutARestart(t *testing.T) {
	t.Parallel()
	home, dir := oneToolHome(t, kit.NewStore(t, kit.StoreConfig{}))
	server, file := home.Serve(t, "--toolsets", "all"), filepath.Join(dir, "say.yaml")

	for _, scratch := range []string{".say.yaml.swp", "say.yaml~", "#say.yaml#", ".#say.yaml", "4913"} {
		kit.WriteFile(t, filepath.Join(dir, scratch), "\x00scratch")
	}
	saveByRename(t, file, saying("say", "2"))
	server.AwaitLog(t, reloaded)
	wantSaid(t, server, "2")

	saveByRename(t, file, saying("say", "data.curency"))
	kit.Contains(t, server.AwaitLog(t, "reload refused"), "say.yaml:6:14", "currency")
	wantSaid(t, server, "2")

	saveByRename(t, file, saying("say", "data.currency"))
	server.AwaitLog(t, reloaded)
	wantSaid(t, server, `"USD"`)

	saveByRename(t, filepath.Join(dir, "extras", "more.yaml"), saying("more", "3"))
	server.AwaitLog(t, reloaded)
	wantNames(t, kit.Tools(t, server), "say", "more")

	kit.Check(t, os.Remove(file))
	server.AwaitLog(t, reloaded)
	wantNames(t, kit.Tools(t, server), "more")
	server.Call(t, "say", "").Fault(t, invalidParams)
}

func TestOtherContentOfTheSameSizeAndTimeIsSeen(t *testing.T) {
	t.Parallel()
	home, dir := oneToolHome(t, kit.NewStore(t, kit.StoreConfig{}))
	server, file := home.Serve(t), filepath.Join(dir, "say.yaml")
	before, err := os.Stat(file)
	kit.Check(t, err)
	kit.WriteFile(t, file+".tmp", saying("say", "2"))
	kit.Check(t, os.Chtimes(file+".tmp", before.ModTime(), before.ModTime()))
	kit.Check(t, os.Rename(file+".tmp", file))
	server.AwaitLog(t, reloaded)
	wantSaid(t, server, "2")
}

func TestAReplacedFolderIsSeen(t *testing.T) {
	t.Parallel()
	home, dir := oneToolHome(t, kit.NewStore(t, kit.StoreConfig{}))
	server := home.Serve(t)
	kit.Check(t, os.Rename(dir, dir+".old"))
	server.AwaitLog(t, "reload refused")
	wantSaid(t, server, "1")
	kit.WriteFile(t, filepath.Join(dir+".new", "say.yaml"), saying("say", "2"))
	kit.Check(t, os.Rename(dir+".new", dir))
	server.AwaitLog(t, reloaded)
	wantSaid(t, server, "2")
}

// Kubernetes links each file through ..data, and swaps that one link.
func TestASwappedLinkIsSeen(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	home.Tools = t.TempDir()
	in := func(name string) string { return filepath.Join(home.Tools, name) }
	publish := func(version string) {
		kit.WriteFile(t, in("..v"+version+"/say.yaml"), saying("say", version))
		kit.Check(t, os.Symlink("..v"+version, in("..data_tmp")))
		kit.Check(t, os.Rename(in("..data_tmp"), in("..data")))
	}
	publish("1")
	kit.Check(t, os.Symlink("..data/say.yaml", in("say.yaml")))
	server := home.Serve(t)
	wantSaid(t, server, "1")
	publish("2")
	kit.Check(t, os.RemoveAll(in("..v1")))
	server.AwaitLog(t, reloaded)
	wantSaid(t, server, "2")
}

func TestSIGHUPReloadsAndReadOnlyStillHolds(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		store := kit.NewStore(t, kit.StoreConfig{})
		home, dir := oneToolHome(t, store)
		conn, process := via.start(t, home, "--no-watch", "--read-only")
		saveByRename(t, filepath.Join(dir, "say.yaml"), saying("say", "2"))
		saveByRename(t, filepath.Join(dir, "archive.yaml"), archiveProduct)
		wantSaid(t, conn, "1")
		process.Hangup(t)
		process.AwaitLog(t, reloaded)
		wantSaid(t, conn, "2")
		wantNames(t, kit.Tools(t, conn), "say")
		conn.Call(t, "archive_product", `{"product_id":2}`).Fault(t, invalidParams)
		kit.Equal(t, "writes at the store", store.Writes(), 0)
		home.Trail(t).Want(t, `[{"tool":"archive_product","reason":"read_only"}]`)
	})
}

func TestARunningCallFinishesOnTheOldSet(t *testing.T) {
	t.Parallel()
	gate := kit.NewGate(t)
	home, dir := oneToolHome(t, kit.NewStore(t, kit.StoreConfig{Wrap: gate.Wrap}))
	file := filepath.Join(dir, "archive.yaml")
	saveByRename(t, file, archiveProduct)
	server := home.Stdio(t)
	server.WriteLine(t, kit.ToolCall(1, "archive_product", `{"product_id":2}`))
	kit.Await(t, "the write", gate.Arrived)
	saveByRename(t, file, strings.Replace(archiveProduct, "status: data.status", "state: data.status", 1))
	server.AwaitLog(t, reloaded)
	gate.Open()
	server.Receive(t).OK(t).Want(t, `{"id":2,"status":"archived","state":null}`)
	server.Call(t, "archive_product", `{"product_id":3}`).OK(t).Want(t, `{"id":3,"status":null,"state":"archived"}`)
}

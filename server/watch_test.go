package server_test

import (
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

// reloadLog is a log that signals each reload.
type reloadLog chan struct{}

func (l reloadLog) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "tools reloaded") {
		l <- struct{}{}
	}
	return len(line), nil
}

// Between two polls the folder looks untouched, yet another set is being served.
func TestAnEditUndoneRightAfterAReloadIsSeen(t *testing.T) {
	t.Parallel()
	dir, reloads := t.TempDir(), make(reloadLog, 16)
	name := func(tool string) {
		kit.WriteFile(t, filepath.Join(dir, "a.yaml"), "name: "+tool+"\ndescription: A.\nservice: store.settings\nrights: []\nmutating: false\n")
	}
	name("first")
	srv, err := server.New(t.Context(), server.Config{
		StoreHandler: kit.NewStore(t, kit.StoreConfig{}).Shop, ToolsDir: dir, Watch: true,
		DataDir: t.TempDir(), Logger: slog.New(slog.NewTextHandler(reloads, nil)),
	})
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, srv.Close()) })
	name("kept")
	kit.Await(t, "the watcher", reloads)

	name("undone")
	kit.Check(t, srv.Reload())
	kit.Equal(t, "tools", strings.Join(srv.Tools(), " "), "undone")
	name("kept")
	for srv.Tools()[0] != "kept" {
		kit.Await(t, "the undoing to be served", reloads)
	}
}

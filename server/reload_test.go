package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

// writeEdition writes a reader and a writer whose results name the edition.
func writeEdition(t *testing.T, dir string, edition int) {
	t.Helper()
	const tool = `name: %s
description: Count stock.
service: %s
rights: [%s]
mutating: %t
arguments: {type: object, required: [n], properties: {n: {type: integer}}}
input: %s
result: '{edition: %d, id: data.id}'
`
	kit.WriteFile(t, filepath.Join(dir, "read.yaml"), fmt.Sprintf(tool, "read", "orders.get", "orders.read", false, "{id: args.n}", edition))
	kit.WriteFile(t, filepath.Join(dir, "write.yaml"), fmt.Sprintf(tool, "write", "inventory.update", "inventory.write", true, "{id: '1', adjust: args.n}", edition))
}

func TestReloadingUnderLoadFailsNoCall(t *testing.T) {
	t.Parallel()
	const reloads, callsEach = 100, 4
	store, dir := kit.NewStore(t, kit.StoreConfig{}), t.TempDir()
	writeEdition(t, dir, 0)
	srv, err := server.New(t.Context(), server.Config{Profile: "unrestricted", StoreURL: store.URL, ToolsDir: dir, DataDir: t.TempDir(), Logger: slog.New(slog.DiscardHandler)})
	kit.Check(t, err)
	web := httptest.NewServer(srv)
	t.Cleanup(func() {
		web.Close()
		kit.Check(t, srv.Close())
	})
	client := kit.Client{URL: web.URL, Token: store.Admin.Token}

	// Each reload races with calls of its own, and with those still running.
	var calls errgroup.Group
	calls.SetLimit(2 * callsEach)
	stock := 500
	for edition := 1; edition <= reloads; edition++ {
		writeEdition(t, dir, edition)
		for i := range callsEach {
			tool, n := "read", (edition-1)*callsEach+i+1
			if i%2 == 0 {
				tool, stock = "write", stock+n
			}
			request := client.NewRequest(t, http.MethodPost, "/mcp", kit.ToolCall(n, tool, kit.JSON(fmt.Sprintf(`{"n":%d}`, n))))
			calls.Go(func() error { return answeredSince(request, edition-1) })
		}
		kit.Check(t, srv.Reload())
	}
	kit.Check(t, calls.Wait())
	client.Call(t, "read", `{"n":1}`).OK(t).Want(t, `{"edition":100}`)
	kit.Equal(t, "stock after every write, once", store.Admin.Data(t, "/api/admin/products/1").Get("variants.0.stock_on_hand"), kit.Encode(t, stock))
}

// answeredSince wants a success from this edition or a later one.
func answeredSince(request *http.Request, oldest int) error {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	var edition int
	if json.Unmarshal([]byte(kit.JSON(body).Get("result.structuredContent.edition")), &edition) != nil || edition < oldest {
		return fmt.Errorf("want an answer of edition %d or later, got HTTP %d: %s", oldest, response.StatusCode, body)
	}
	return nil
}

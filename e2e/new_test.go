package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	invoicesDocument = "../internal/tooling/scaffold/testdata/invoices.json"
	creditNoteRoute  = "POST /api/admin/x/invoices/{id}/credit-notes"
)

func TestNewMakesAToolOfAModulesRoute(t *testing.T) {
	t.Parallel()
	document, received := readFile(t, invoicesDocument), make(chan string, 1)
	store := kit.NewStore(t, kit.StoreConfig{Wrap: func(next http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/", next)
		mux.HandleFunc("GET /doc", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, document) })
		mux.HandleFunc(creditNoteRoute, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			received <- r.RequestURI + " " + strings.TrimSpace(string(body))
			w.WriteHeader(http.StatusCreated)
			_, _ = io.WriteString(w, `{"data":{"id":31,"amount_minor":500}}`)
		})
		return mux
	}})
	home := store.Home(t)
	home.Tools = "tools.d"
	home.Run(t, "new", "credit_invoice", "--route", creditNoteRoute, "--rights", "orders.refund", "--store", store.URL).Want(t, 0, "Wrote")
	home.Run(t, "validate", "--strict").Want(t, 0, "1 tool")
	home.Run(t, "test").Want(t, 0, "1 passed, 0 failed")
	kit.Contains(t, readFile(t, filepath.Join(home.Dir, "tools.d/credit_invoice.yaml")), "replies:")
	kit.Contains(t, readFile(t, filepath.Join(home.Dir, "tools.d/services/credit_invoice.yaml")), "route: "+creditNoteRoute, "# effect:")
	kit.Equal(t, "writes before the call", store.Writes(), 0)

	agent := home.Stdio(t)
	agent.Call(t, "credit_invoice", `{"id":7,"amount_minor":0,"number":"CN-1"}`).Refused(t, "amount_minor")
	agent.Call(t, "credit_invoice", `{"id":7,"amount_minor":500,"number":"CN-1","notify":true,"request_dry_run":false}`).OK(t).Want(t, `{"id":31}`)
	kit.Equal(t, "request", kit.Await(t, "the request", received),
		`/api/admin/x/invoices/7/credit-notes?notify=true {"amount_minor":500,"dry_run":false,"number":"CN-1"}`)
}

func TestNewKeepsWhatIsThere(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	home.Tools = "mine"
	create := func(name string) kit.Exit {
		return home.Run(t, "new", name, "--service", "orders.get", "--tools", home.Tools)
	}
	read := func(file string) string { return readFile(t, filepath.Join(home.Dir, home.Tools, file)) }
	create("first").Want(t, 0, "replaces the built-in tools")
	kit.Equal(t, "first line", strings.Split(read("first.yaml"), "\n")[0], "# yaml-language-server: $schema=tool.schema.json")
	kit.Contains(t, read("tool.schema.json"), "orders.get")

	kit.Check(t, os.Mkdir(filepath.Join(home.Dir, home.Tools, "set"), 0o700))
	addTool(t, home, "set/unfinished.yml", "name: taken")
	addTool(t, home, "draft.yaml", "# mine")
	addTool(t, home, "tool.schema.json", "{}")
	create("taken").Want(t, 2, "is taken by", "unfinished.yml")
	create("draft").Want(t, 1, "exists")
	create("second").Want(t, 0)
	kit.Equal(t, "the files", read("draft.yaml")+read("tool.schema.json"), "# mine{}")
}

func TestNewWritesBothFilesOrNeither(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	document, err := filepath.Abs(invoicesDocument)
	kit.Check(t, err)
	create := func(name string) kit.Exit {
		return home.Run(t, "new", name, "--route", creditNoteRoute, "--service", "invoices.credit", "--rights", "orders.refund", "--openapi", document)
	}
	kit.WriteFile(t, filepath.Join(home.Dir, "tools.d/draft.yaml"), "# mine")
	create("draft").Want(t, 1, "exists")
	create("first").Want(t, 0, "services/invoices.credit.yaml", "first.yaml")
	create("second").Want(t, 2, "pass --service invoices.credit")
}

func TestNewSeesTheFoldersOwnServices(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	kit.Check(t, os.CopyFS(home.Dir, os.DirFS(walletExample)))
	home.Run(t, "new", "top_up", "--service", "wallet.credit").Want(t, 0, "Wrote")
	home.Run(t, "validate", "--strict").Want(t, 0)
	home.Run(t, "test", "-v", "--run", "^top_up:").Want(t, 0, "ok   top_up: the request is sent")
}

func TestNewRefusesAndWritesNothing(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	document, err := filepath.Abs(invoicesDocument)
	kit.Check(t, err)
	for _, c := range []struct {
		code int
		want string
		args []string
	}{
		{2, "cannot be a name", []string{"a/b", "--service", "orders.get"}},
		{2, `did you mean "orders.get"`, []string{"x", "--service", "order.get"}},
		{2, "service: orders.get", []string{"x", "--route", "GET /api/admin/orders/{id}"}},
		{2, "no agent should have", []string{"x", "--route", "POST /api/admin/superusers", "--rights", "orders.read", "--sandbox"}},
		{2, "there is a service named", []string{"x", "--route", creditNoteRoute, "--service", "orders.get", "--rights", "orders.read"}},
		{1, "nothing was written", []string{"x", "--route", creditNoteRoute, "--service", "../x", "--rights", "orders.read", "--openapi", document}},
		{2, "only with --route", []string{"x", "--service", "orders.get", "--rights", "orders.read"}},
		{2, "needs --rights", []string{"x", "--route", creditNoteRoute, "--openapi", document}},
		{2, "--openapi FILE", []string{"x", "--route", creditNoteRoute, "--rights", "orders.read"}},
		{1, "is not a right", []string{"x", "--route", creditNoteRoute, "--rights", "Orders", "--openapi", document}},
		{1, "\n  GET /api/admin/orders\n", []string{"x", "--route", "GET /api/admin/ordres", "--rights", "orders.read", "--sandbox"}},
	} {
		home.Run(t, append([]string{"new"}, c.args...)...).Want(t, c.code, c.want)
	}
	entries, err := os.ReadDir(home.Dir)
	kit.Check(t, err)
	kit.Equal(t, "files written", len(entries), 0)
}

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestInitGivesAWorkingFolderAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	first := home.Run(t, "init")
	first.Want(t, 0, "kept 0")
	kit.Equal(t, "a new folder's files are named", strings.Contains(first.Stdout, "Added"), false)
	home.Run(t, "validate", "--strict").Want(t, 0, "0 warnings")
	home.Run(t, "test").Want(t, 0, " passed, 0 failed")

	edited, removed := filepath.Join(home.Dir, "tools.d", "get_order.yaml"), filepath.Join(home.Dir, "tools.d", "store_info.yaml")
	kit.WriteFile(t, edited, "mine")
	kit.Check(t, os.Remove(removed))
	home.Run(t, "init").Want(t, 0, "Added "+filepath.Join("tools.d", "store_info.yaml")+"\nWrote 1 file ")
	kit.Equal(t, "the edited file", readFile(t, edited), "mine")
	kit.Equal(t, "the removed file", readFile(t, removed), readFile(t, "../tools.d/store_info.yaml"))
}

func TestAProfileIsTestedInItsOwnCurrency(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	home.Run(t, "init", "--minimal").Want(t, 0)
	kit.WriteFile(t, filepath.Join(home.Dir, "tools.d", "tokyo.yaml"), `{kind: profile, name: tokyo, description: Refunds., tools: [refund_order],
  limits: [{measure: refunded, max: 15000 JPY, per: 24h}], tests: [
    {name: within, tool: refund_order, args: {order_id: 10, amount_minor: 15000}, expect: result.refunded.currency == "JPY"},
    {name: past, tool: refund_order, args: {order_id: 10, amount_minor: 15001}, error: "¥15,000"}]}`)
	home.Run(t, "test", "--run", "^tokyo").Want(t, 0, "2 passed, 0 failed")
}

func TestTheCommittedEditorSchemaIsCurrent(t *testing.T) {
	t.Parallel()
	exit := kit.NewHome(t).Run(t, "schema")
	exit.Want(t, 0, `"orders.refund"`)
	if exit.Stdout != readFile(t, "../tools.d/tool.schema.json") {
		t.Error("out of date; run: go run ./cmd/mcpctl schema > tools.d/tool.schema.json")
	}
}

func TestServicesShowsWhatCanBeBound(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	home.Run(t, "services").Want(t, 0, "orders.refund", "products.list")
	home.Run(t, "services", "orders.refund").Want(t, 0, "Rights  orders.refund", "Route   POST ", "amount_minor?", "data: Order", "list of OrderLine", "\nMoney\n")
	kit.JSON(home.Run(t, "services", "orders.refund", "--json").Stdout).Want(t,
		`{"services":[{"rights":["orders.refund"],"mutating":true,"input":{"properties":{"amount_minor":{"type":"integer"}}}}]}`)
	home.Run(t, "services", "orders.refnud").Want(t, 2, `did you mean "orders.refund"`)
}

func TestValidateFormatsAndStrictness(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	kit.WriteFile(t, filepath.Join(home.Dir, "tools.d", "warn.yaml"), saying("warn", "first(data.payment_methods).code"))
	home.Run(t, "validate").Want(t, 0, "1 warning")
	home.Run(t, "validate", "--strict", "--format", "github").Want(t, 1, "::warning file=tools.d/warn.yaml,line=6,col=37::")

	kit.WriteFile(t, filepath.Join(home.Dir, "tools.d", "a,b%.yaml"), saying("bad", "data.curency"))
	home.Run(t, "validate", "--format", "github").Want(t, 1, "::error file=tools.d/a%2Cb%25.yaml,line=6,col=14::Settings has no field")
	exit := home.Run(t, "validate", "--format", "json")
	exit.Want(t, 1)
	kit.Equal(t, "the output is JSON alone", json.Valid([]byte(exit.Stdout)), true)
	kit.JSON(exit.Stdout).Want(t, `{"findings":[{"file":"tools.d/a,b%.yaml","line":6,"column":14,"severity":"error"},{"severity":"warning"}]}`)
	home.Run(t, "validate", "--format", "xml").Want(t, 2, "text, json or github")
}

func TestToolsetsAndDisableChooseTheTools(t *testing.T) {
	t.Parallel()
	home, dir := oneToolHome(t, kit.NewStore(t, kit.StoreConfig{}))
	kit.WriteFile(t, filepath.Join(dir, "returns", "take.yaml"), saying("take", "2"))
	kit.WriteFile(t, filepath.Join(dir, "stock", "move.yaml"), saying("move", "3"))
	listed := func(flags ...string) kit.JSON {
		return kit.JSON(home.Run(t, home.Args("list", append(flags, "--json")...)...).Stdout).Get("tools")
	}
	wantNames(t, listed(), "say")
	wantNames(t, listed("--toolsets", "returns"), "say", "take")
	wantNames(t, listed("--toolsets", "all", "--disable", "take"), "say", "move")
	home.Run(t, home.Args("list")...).Want(t, 0, "Toolsets off: returns, stock")
	home.Run(t, home.Args("call", "take")...).Want(t, 1, `unknown tool "take"; it is in the toolset "returns"`)
	for _, command := range []string{"list", "stdio"} {
		home.Run(t, home.Args(command, "--toolsets", "retruns")...).Want(t, 1, `did you mean "returns"`)
		home.Run(t, home.Args(command, "--disable", "takee")...).Want(t, 1, `did you mean "take"`)
	}
	server := home.Stdio(t, "--toolsets", "stock", "--disable", "say")
	kit.Equal(t, "move", server.Call(t, "move", "").OK(t), "3")
	server.Call(t, "say", "").Fault(t, invalidParams)
	server.Call(t, "take", "").Fault(t, invalidParams)
}

// list asks no store, so it writes a sample amount in no currency.
var sampleAmount = regexp.MustCompile(`\$(\d+\.\d\d)`)

func TestListCountsTheBytesThatAClientGets(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	sent, total := map[string]int{}, 0
	for _, tool := range kit.Tools(t, home.Stdio(t, "--toolsets", "all")).Items() {
		size := len(sampleAmount.ReplaceAllString(string(tool), "$1 with two decimals"))
		sent[tool.Get("name").Text()], total = size, total+size
	}
	for _, tool := range kit.JSON(home.Run(t, home.Args("list", "--toolsets", "all", "--json")...).Stdout).Get("tools").Items() {
		name := tool.Get("name").Text()
		kit.Equal(t, "bytes of "+name, tool.Get("bytes").Text(), strconv.Itoa(sent[name]))
	}
	home.Run(t, home.Args("list", "--toolsets", "all")...).Want(t, 0, fmt.Sprintf("%d tools, %d bytes", len(sent), total))
}

func TestAModulesRightCanBeDeclared(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	kit.WriteFile(t, filepath.Join(home.Dir, "tools.d", "a.yaml"), "{name: a, description: d, service: store.settings, rights: [invoices.issue], mutating: false}")
	home.Run(t, "validate", "--strict").Want(t, 1, "not a known right")
	home.Run(t, "validate", "--strict", "--known-rights", "invoices.issue").Want(t, 0, "0 warnings")
}

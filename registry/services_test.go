package registry_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A load trusts the built-in files, so here they get every check that an operator's do.
func TestTheBuiltInServicesPassAsAnOperatorsOwn(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{}
	paths, err := fs.Glob(gocommercemcp.Tools(), "services/*")
	kit.Check(t, err)
	for _, path := range paths {
		text, err := fs.ReadFile(gocommercemcp.Tools(), path)
		kit.Check(t, err)
		files[path] = &fstest.MapFile{Data: append(text, "# A copy.\n"...)}
	}
	services, findings := registry.Options{Files: files}.Contracts()
	kit.Equal(t, "findings", findings.String(), "")
	for _, s := range services {
		kit.Equal(t, s.Name+" is from the copy", s.File != "", s.Route.Path != "")
		kit.Equal(t, "the change of "+s.Name, s.Changed, "")
	}
}

const walletServices = `kind: service
records:
  Wallet:
    required: [balance_minor]
    properties:
      balance_minor: {type: integer}
      owner: {type: string, x-class: [email]}
services:
  - name: wallet.get
    description: One wallet.
    route: GET /api/admin/x/wallet/{customer_id}
    rights: [customers.read]
    input: {properties: {customer_id: {type: integer}}}
    output: {$ref: Wallet}
  - name: wallet.credit
    description: Add store credit.
    route: POST /api/admin/x/wallet/{customer_id}/credit
    rights: [orders.refund]
    input:
      required: [amount_minor]
      properties: {customer_id: {type: integer}, amount_minor: {type: integer}}
    output: {$ref: Wallet}
    effect:
      record: wallet
      id: request.customer_id
      reads:
        - {name: wallet, service: wallet.get, input: {customer_id: request.customer_id}}
      measures: {credit_given: request.amount_minor}
      summary: ["Give {money request.amount_minor} to {record}"]
      landed: after.balance_minor == before.balance_minor + request.amount_minor
      inverse:
        service: wallet.credit
        input: {customer_id: request.customer_id, amount_minor: -request.amount_minor}
`

func loadWallet(services string) (*registry.Set, registry.Findings) {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"wallet.yaml": services,
		"credit.yaml": "{kind: measure, name: credit_given, unit: money, label: store credit given}",
		"give.yaml": "name: give\ndescription: Give credit.\nservice: wallet.credit\nrights: [orders.refund]\nmutating: true\n" +
			"arguments: {type: object, required: [customer_id, amount_minor], properties: {customer_id: {type: integer}, amount_minor: {type: integer}}}\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return registry.Options{Files: files}.Load(nil)
}

func TestAFaultInAServiceIsFoundWhereItStands(t *testing.T) {
	t.Parallel()
	const read = "        - {name: wallet, service: wallet.get, input: {customer_id: request.customer_id}}\n"
	// ‸ marks the place of the finding.
	for _, c := range []struct{ old, typed, want string }{
		{"after.balance_minor", "after.‸balance_minr", `Wallet has no field "balance_minr"`},
		{"{money request.amount_minor}", "{money request.‸amount}", `has no field "amount"`},
		{"{credit_given:", "{‸credit_gven:", `did you mean "credit_given"`},
		{"credit_given: request.amount_minor", "credit_given: ‸request.amount_minor / 3", "may have a fraction"},
		{"      landed:", "      ‸landd:", `did you mean "landed"`},
		{"service: wallet.get", "service: ‸wallet.gett", `did you mean "wallet.get"`},
		{"service: wallet.get, input: {customer_id: request.customer_id}", "service: ‸wallet.get", `needs the field "customer_id"`},
		{"amount_minor: -request.amount_minor", "amount_minor: ‸'\"all\"'", "needs an integer"},
		{"x-class: [email]", "x-class: [‸emial]", `did you mean "email"`},
		{"x-class:", "‸x-klass:", `did you mean "x-class"`},
		{"{$ref: Wallet}", "{$ref: ‸Walet}", `did you mean "Wallet"`},
		{"owner: {type: string, x-class: [email]}", "heir: {$ref: ‸Wallet}", "cycle: Wallet → Wallet"},
		{"POST /api/admin/x/wallet/{customer_id}/credit", "‸POST /api/admin/x/wallet/{customer}/credit", "{customer} is no field"},
		{"POST /api/admin/x/wallet/{customer_id}/credit", "‸POST /api/admin/superusers/{customer_id}", "no agent may have this route"},
		{"POST /api/admin/x/wallet/{customer_id}/credit", "‸POST /api/admin/api-keys/{customer_id}", "hands out credentials"},
		{"POST /api/admin/x/wallet/{customer_id}/credit", "‸POST /api/admin/orders/{customer_id}/refund", "built-in service orders.refund"},
		{"  Wallet:\n", "  Member: ‸{properties: {a: {type: string}}}\n  Wallet:\n", "replaces the built-in record Member"},
		{"services:\n", "services:\n  - {name: wallet.list, description: A., route: GET /api/admin/x/wallet, rights: [], paged: true,\n" +
			"     input: {properties: {‸q: {type: string}}}, output: {type: array, items: {$ref: Wallet}}}\n", "could spell out a concealed field"},
		{"kind: service\n", "‸", `start the file with "kind: service"`},
		{"rights: [orders.refund]", "rights: ‸[]", "at least one right"},
		{"    effect:", "    everything: [‸amount]\n    effect:", `the input has no field "amount"`},
		{"    effect:", "    timeout: ‸5m\n    effect:", "at most 65s"},
		{"  - name: wallet.get", "  - {name: ‸wallet get, description: A., route: GET /api/a, rights: []}\n  - name: wallet.get", "cannot be a name"},
		{read, read + "        - {name: ‸a, service: wallet.get, input: {customer_id: b.balance_minor}}\n" +
			"        - {name: b, service: wallet.get, input: {customer_id: a.balance_minor}}\n", "cycle: a → b → a"},
		{read, read + "        - {name: ‸a, service: wallet.get, input: {customer_id: b.balance_minor}}\n" +
			"        - {name: b, service: wallet.get, input: {customer_id: 1}}\n", "a uses b, which is read after it"},
	} {
		before, after, _ := strings.Cut(strings.Replace(walletServices, c.old, c.typed, 1), "‸")
		lines := strings.Split(before, "\n")
		_, findings := loadWallet(before + after)
		kit.Contains(t, findings.String(), fmt.Sprintf("wallet.yaml:%d:%d: ", len(lines), len([]rune(lines[len(lines)-1]))+1), c.want)
		if len(findings) != 1 {
			t.Errorf("%s: want one finding, got:\n%s", c.typed, findings)
		}
	}
}

func TestASecondServiceOnAWritingRouteIsWarnedOf(t *testing.T) {
	t.Parallel()
	_, findings := loadWallet(walletServices + "  - {name: free.credit, description: A., route: 'POST /api/admin/x/wallet/{id}/credit', " +
		"rights: [orders.refund], input: {properties: {id: {type: integer}}}}\n")
	kit.Contains(t, findings.String(), "that of the service wallet.credit too")
}

func TestAToolRestsOnWhatItsServicesDo(t *testing.T) {
	t.Parallel()
	definition := func(old, edited string) string {
		set, findings := loadWallet(strings.Replace(walletServices, old, edited, 1))
		kit.Equal(t, "findings", findings.String(), "")
		return set.Tool("give").Definition()
	}
	first := definition("", "")
	for _, c := range []struct {
		old, edited string
		same        bool
	}{
		{"Add store credit.", "Add credit. # Reworded.", true},
		{"credit_given: request.amount_minor", "credit_given: 0", false},
		{"GET /api/admin/x/wallet/", "GET /api/admin/x/purse/", false},
		{"x-class: [email]", "x-class: []", false},
	} {
		kit.Equal(t, "the same after "+c.edited, definition(c.old, c.edited) == first, c.same)
	}
}

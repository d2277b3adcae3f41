package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const walletExample = "../examples/wallet"

// A walletModule is a mock of a shop's own module, with one balance for all its wallets.
type walletModule struct {
	balance atomic.Int64
	// losesReplies drops the connection after a write is made.
	losesReplies atomic.Bool
}

func (m *walletModule) wrap(shop http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", shop)
	mux.HandleFunc("GET /api/admin/x/wallet/{id}", m.show)
	mux.HandleFunc("POST /api/admin/x/wallet/{id}/credit", m.move(1))
	mux.HandleFunc("POST /api/admin/x/wallet/{id}/debit", m.move(-1))
	return mux
}

func (m *walletModule) show(w http.ResponseWriter, r *http.Request) {
	wallet := map[string]any{"customer_id": json.Number(r.PathValue("id")), "balance_minor": m.balance.Load(), "owner": "ava@example.com"}
	if err := json.NewEncoder(w).Encode(map[string]any{"data": wallet}); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

func (m *walletModule) move(sign int64) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Amount int64 `json:"amount_minor"`
		}
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		m.balance.Add(sign * body.Amount)
		if m.losesReplies.Load() {
			panic(http.ErrAbortHandler)
		}
		m.show(w, r)
	}
}

// serveWallet serves the example, and returns a client with a key of its profile. Making the key is row 1.
func serveWallet(t *testing.T) (*walletModule, *kit.Home, *kit.Server, kit.Client) {
	t.Helper()
	module := new(walletModule)
	home := kit.NewStore(t, kit.StoreConfig{Wrap: module.wrap}).Home(t)
	kit.Check(t, os.CopyFS(home.Dir, os.DirFS(walletExample)))
	home.Tools = "tools.d"
	made := home.Run(t, append([]string{"keys", "create", "--name", "desk", "--profile", "goodwill"}, home.Flags...)...)
	made.Want(t, 0)
	server := home.Serve(t)
	return module, home, server, server.As(strings.TrimSpace(made.Stdout))
}

func creditOf(customer, amount int) kit.JSON {
	return kit.JSON(fmt.Sprintf(`{"customer_id":%d,"amount_minor":%d}`, customer, amount))
}

func TestTheWalletExamplePassesItsChecks(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	kit.Check(t, os.CopyFS(home.Dir, os.DirFS(walletExample)))
	home.Run(t, "validate", "--strict").Want(t, 0)
	home.Run(t, "test", "--run", "^(get_wallet|give_credit|goodwill):").Want(t, 0, "6 passed, 0 failed")
	home.Run(t, "explain", "goodwill").Want(t, 0, "store credit given: $200.00")
}

func TestAFaultInCannedRepliesSaysWhatToDo(t *testing.T) {
	t.Parallel()
	const read = "      wallet.get: {body: {data: {customer_id: 7, balance_minor: 500}}}\n"
	home := kit.NewHome(t)
	kit.Check(t, os.CopyFS(home.Dir, os.DirFS(walletExample)))
	file := filepath.Join(home.Dir, "tools.d/give_credit.yaml")
	sound := readFile(t, file)
	for _, c := range []struct{ old, typed, want string }{
		{read, "", "add to the test: replies: {wallet.get: "},
		{"wallet.get:", "wallet.gett:", `did you mean "wallet.get"`},
		{"wallet.get:", "self.undo:", "is not a route of the store"},
		{read, "      wallet.get: []\n", "at least one reply"},
		{"    replies:", "    reply: {status: 204}\n    replies:", "keep one of the two"},
	} {
		kit.WriteFile(t, file, strings.Replace(sound, c.old, c.typed, 1))
		home.Run(t, "test", "--run", "^give_credit:").Want(t, 1, c.want)
	}
}

func TestAWalletIsMaskedAndLimited(t *testing.T) {
	t.Parallel()
	module, _, _, agent := serveWallet(t)
	agent.Call(t, "get_wallet", `{"customer_id":7}`).OK(t).Want(t, `{"owner":"a•••@e•••.com"}`)
	for customer := 1; customer <= 8; customer++ {
		agent.Call(t, "give_credit", creditOf(customer, 2500)).OK(t).Want(t, `{"owner":"a•••@e•••.com"}`)
	}
	agent.Call(t, "give_credit", creditOf(9, 1)).Refused(t, "$200.00", "store credit given")
	kit.Equal(t, "the balance", module.balance.Load(), 20000)
}

func TestALargeCreditWaitsForAPerson(t *testing.T) {
	t.Parallel()
	module, home, _, agent := serveWallet(t)
	agent.Call(t, "give_credit", creditOf(7, 4000)).Refused(t, "held for approval 2", "$40.00")
	kit.Equal(t, "the balance while it waits", module.balance.Load(), 0)
	home.Run(t, append([]string{"approvals", "list"}, home.Flags...)...).Want(t, 0, "Give $40.00 of credit to wallet 7")
	home.Run(t, append([]string{"approvals", "approve", "2"}, home.Flags...)...).Want(t, 0)
	agent.Call(t, "give_credit", creditOf(7, 4000)).OK(t).Want(t, `{"balance_minor":4000}`)
}

func TestACreditIsUndone(t *testing.T) {
	t.Parallel()
	module, _, _, agent := serveWallet(t)
	agent.Call(t, "give_credit", creditOf(7, 1000)).OK(t).Want(t, `{"balance_minor":1000}`)
	agent.Call(t, "undo_change", `{"row":2}`).OK(t).Want(t, `{"complete":true,"undone":1}`)
	kit.Equal(t, "the balance", module.balance.Load(), 0)
}

func TestAPersonUndoesACredit(t *testing.T) {
	t.Parallel()
	module, home, _, agent := serveWallet(t)
	agent.Call(t, "give_credit", creditOf(7, 1000)).OK(t)
	home.Run(t, home.Args("undo", "2")...).Want(t, 0, "1 undone")
	kit.Equal(t, "the balance", module.balance.Load(), 0)
}

func TestALostCreditSettlesItself(t *testing.T) {
	t.Parallel()
	module, _, server, agent := serveWallet(t)
	module.losesReplies.Store(true)
	agent.Call(t, "give_credit", creditOf(7, 1000)).Refused(t, "unknown")
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if server.Trail(t, "").Get("1.resolved_by").Text() == "server" {
			break
		}
	}
	server.Trail(t, "").Want(t, `[{"tool":"audit.resolve"},{"tool":"give_credit","outcome":"ok","resolved_by":"server"},{"tool":"keys.create"}]`)
	kit.Equal(t, "the balance", module.balance.Load(), 1000)
}

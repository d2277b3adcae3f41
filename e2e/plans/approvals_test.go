package plans

import (
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// steepRise passes the merchandiser's limit on both prices.
const steepRise = `{"skus":["TOTE-001","MUG-001"],"percent":25}`

func TestOneApprovalShowsAndCoversAWholePlan(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent, variants := s.agent(t, "merchandiser"), s.variants(t, 30)
	arguments := reprice(t, variants, 25)
	id := kit.ApprovalOf(t, agent.Call(t, "reprice", arguments))
	kit.Equal(t, "the repeat's approval", kit.ApprovalOf(t, agent.Call(t, "reprice", arguments)), id)
	kit.JSON(s.run(t, "approvals", "list", "--json").Stdout).Want(t, `{"approvals":[{"changes":30,"undoable":true,"effects":null}]}`)

	shown := s.run(t, "approvals", "show", id)
	shown.Want(t, 0, "30 changes", "It can be undone")
	for _, v := range variants {
		kit.Contains(t, shown.Stdout, "Change the price of "+v.SKU+" from")
	}
	effects := agent.As(s.SignIn(t, "owner")).Data(t, approvalsPath+id).Get("effects")
	kit.Equal(t, "effects", len(effects.Items()), 30)
	effects.Get("0").Want(t, jsonf(`{"service":"variants.update","before":{"price_minor":%d}}`, variants[0].Price.Minor))
	kit.Equal(t, "writes", s.Writes(), 0)

	s.run(t, "approvals", "approve", id).Want(t, 0)
	kit.ApprovalOf(t, agent.Call(t, "reprice", reprice(t, variants, 26)))
	// It still covers the rest after a stop.
	s.onWrite(3, refuseWith(http.StatusConflict, "conflict"))
	key := keyToCarryOn(t, agent.Call(t, "reprice", arguments))
	agent.Call(t, "reprice", withKey(arguments, key)).OK(t).Want(t, `{"changed":30}`)
	kit.ApprovalOf(t, agent.Call(t, "reprice", arguments))
	s.wantMoved(t, variants, 25)
}

func TestADeniedPlanCannotBeMadeInPieces(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "merchandiser")
	id := kit.ApprovalOf(t, agent.Call(t, "reprice", `{"prices":[{"sku":"TOTE-001","price_minor":4100},{"sku":"MUG-001","price_minor":1}]}`))
	s.run(t, "approvals", "deny", id).Want(t, 0)
	agent.Call(t, "reprice", `{"prices":[{"sku":"TOTE-001","price_minor":4100}]}`).Refused(t, "a person denied")
	agent.Call(t, "update_variant", `{"sku":"TOTE-001","price_minor":4100}`).Refused(t, "a person denied")
	kit.Equal(t, "writes", s.Writes(), 0)
}

// A door approves and runs a held call, and returns all that the person is told.
type door func(t *testing.T, s *shop, server kit.Client, id string) string

func onEachDoor(t *testing.T, test func(t *testing.T, s *shop, agent kit.Client, approveAndRun func(held kit.Reply) string)) {
	t.Helper()
	for name, approveAndRun := range map[string]door{
		"command": func(t *testing.T, s *shop, _ kit.Client, id string) string {
			exit := s.run(t, "approvals", "approve", id, "--run", "--tools", s.home.Tools)
			return exit.Stdout + exit.Stderr
		},
		"route": func(t *testing.T, s *shop, server kit.Client, id string) string {
			response := server.As(s.SignIn(t, "owner")).Do(t, http.MethodPost, approvalsPath+id+"/approve", `{"run":true}`, asJSON)
			return string(response.Body.Get("data.run") + response.Body.Get("error"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			agent := s.agent(t, "merchandiser")
			test(t, s, agent, func(held kit.Reply) string { return approveAndRun(t, s, agent, kit.ApprovalOf(t, held)) })
		})
	}
}

func TestApproveAndRunStaysTheAgentsCall(t *testing.T) {
	t.Parallel()
	onEachDoor(t, func(t *testing.T, s *shop, agent kit.Client, approveAndRun func(kit.Reply) string) {
		const cut = `{"sku":"MARK-001","price_minor":600}`
		count := withKey(`{"lines":[{"sku":"MUG-001","adjust":2001}]}`, "count")
		held := agent.Call(t, "reprice", steepRise)
		kit.Contains(t, approveAndRun(held), "TOTE-001", "$50.00")
		kit.Contains(t, approveAndRun(held), "already used")
		kit.Contains(t, approveAndRun(agent.Call(t, "update_variant", cut)), "$6.00")
		kit.Contains(t, approveAndRun(agent.Call(t, "update_stock", count)), "2081")

		agent.Call(t, "reprice", steepRise).OK(t).Want(t, `{"changed":2}`)
		agent.Call(t, "update_variant", cut).OK(t).Want(t, `{"price":"$6.00"}`)
		agent.Call(t, "update_stock", count).OK(t).Want(t, `{"changed":1}`)
		s.wantEachWritten(t, 4, 1)

		agent.Call(t, "update_stock", `{"lines":[{"sku":"MUG-001","adjust":1}]}`).Refused(t, "held for approval", "of which 0 is left")
		s.run(t, "undo", "--caller", "key:bot", "--since", "1h").Want(t, 0, "4 undone")
		s.wantPrice(t, 1, 4000)
	})
}

func TestApproveAndRunJudgesAgain(t *testing.T) {
	t.Parallel()
	onEachDoor(t, func(t *testing.T, s *shop, agent kit.Client, approveAndRun func(kit.Reply) string) {
		held := agent.Call(t, "reprice", steepRise)
		s.edit(t, http.MethodPatch, "/variants/2", `{"price_minor":2000}`)
		kit.Contains(t, approveAndRun(held), "held for approval")

		held = agent.Call(t, "reprice", steepRise)
		s.run(t, "keys", "pause", "bot").Want(t, 0)
		kit.Contains(t, approveAndRun(held), "paused")
		s.run(t, "keys", "resume", "bot").Want(t, 0)
		s.run(t, "keys", "revoke", "bot").Want(t, 0)
		kit.Contains(t, approveAndRun(held), "revoked")
		kit.Equal(t, "writes", s.Writes(), 0)
	})
}

func TestApproveAndRunUsesTheApproversCredential(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent, credentials := s.agent(t, "merchandiser"), make(chan string, 2)
	path := approvalsPath + kit.ApprovalOf(t, agent.Call(t, "reprice", steepRise)) + "/approve"
	for _, token := range []string{agent.Token, s.Admin.Token, s.Session(t, "store.operate", "catalog.read")} {
		agent.As(token).Do(t, http.MethodPost, path, `{"run":true}`, asJSON).Want(t, http.StatusForbidden)
	}
	s.intercept(kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		credentials <- strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		store.ServeHTTP(w, r)
	}))
	owner := s.SignIn(t, "owner")
	agent.As(owner).Do(t, http.MethodPost, path, `{"run":true}`, asJSON).Body.Want(t, `{"data":{"status":"used","run":{"result":{"changed":2}}}}`)
	for range 2 {
		kit.Equal(t, "the owner's credential was sent", kit.Await(t, "a write", credentials) == owner, true)
	}
}

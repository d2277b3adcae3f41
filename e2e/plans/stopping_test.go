package plans

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// planSize is several times what a plan has in flight, so a stop leaves some.
const planSize = 30

// wantStopped checks that the answer counts what the store really got.
func (s *shop) wantStopped(t *testing.T, stopped kit.Reply, why string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	stopped.Refused(t, fmt.Sprintf("%d of %d changes were made", len(s.landed), planSize), why)
	lacks(t, kit.TextOf(stopped), "othing was changed")
}

// wantCarriedOn repeats a rise of 10 %, and checks that no price rises twice.
func (s *shop) wantCarriedOn(t *testing.T, c kit.Conn, variants []variant, key string) {
	t.Helper()
	for range 2 {
		c.Call(t, "reprice", withKey(reprice(t, variants, 10), key)).OK(t).Want(t, jsonf(`{"changed":%d}`, len(variants)))
	}
	s.wantMoved(t, variants, 10)
	s.wantEachWritten(t, len(variants), 1)
}

func TestAnotherReplicaCarriesOnAfterAStoreError(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		agent, variants := s.agent(t, "manager"), s.variants(t, planSize)
		s.onWrite(3, refuseWith(http.StatusConflict, "conflict"))
		stopped := agent.Call(t, "reprice", reprice(t, variants, 10))
		s.wantStopped(t, stopped, "the store says no")

		key, replica := keyToCarryOn(t, stopped), s.home.Serve(t).As(agent.Token)
		replica.Call(t, "reprice", withKey(reprice(t, variants, 11), key)).Refused(t, "other arguments")
		s.wantCarriedOn(t, replica, variants, key)
		// The first call's row stands for the effects of both.
		s.run(t, "undo", kit.Find(t, `row (\d+) of the trail`, stopped)).Want(t, 0, "30 undone")
		s.wantMoved(t, variants, 0)
		s.run(t, "audit", "verify").Want(t, 0)
	})
}

func TestAPauseStopsAPlanUntilItIsLifted(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		agent, variants := s.agent(t, "manager"), s.variants(t, planSize)
		arguments := withKey(reprice(t, variants, 10), "rise")
		awaitStall, release := s.stallAfter(t, 3)
		answer := beginCall(t, agent, "reprice", arguments)
		awaitStall()
		s.run(t, "keys", "pause", "--all").Want(t, 0)
		release()
		s.wantStopped(t, answer(), "paused")

		replica := s.home.Serve(t).As(agent.Token)
		refused := replica.Call(t, "reprice", arguments)
		// "Nothing was changed" alone would invite a fresh start.
		refused.Refused(t, "paused", "changes were made", `"rise"`)
		s.run(t, "keys", "resume", "--all").Want(t, 0)
		s.wantCarriedOn(t, replica, variants, "rise")
	})
}

func TestRevokingAKeyStopsItsPlanForGood(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent, variants := s.agent(t, "manager"), s.variants(t, planSize)
	awaitStall, release := s.stallAfter(t, 3)
	answer := beginCall(t, agent, "reprice", reprice(t, variants, 10))
	awaitStall()
	s.run(t, "keys", "revoke", "bot").Want(t, 0)
	release()
	s.wantStopped(t, answer(), "revoked")
	agent.Post(t, kit.ToolCall(1, "reprice", reprice(t, variants, 10)), asJSON).Want(t, http.StatusUnauthorized)
	s.run(t, "undo", "--caller", "key:bot", "--since", "1h").Want(t, 0)
	s.wantMoved(t, variants, 0)
}

func TestAPersonWhoseSessionEndedCarriesOnWithANewOne(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		owner, variants := s.home.Serve(t, "--toolsets", "bulk").As(s.SignIn(t, "owner")), s.variants(t, planSize)
		awaitStall, release := s.stallAfter(t, 10)
		answer := beginCall(t, owner, "reprice", reprice(t, variants, 10))
		awaitStall()
		kit.Check(t, s.Shop.Revoke(owner.Token))
		release()
		key := keyToCarryOn(t, answer())
		replica := s.home.Serve(t, "--toolsets", "bulk").As(s.SignIn(t, "owner"))
		replica.Call(t, "reprice", withKey(reprice(t, variants, 10), key)).OK(t)
		s.wantMoved(t, variants, 10)
	})
}

func TestACancelledPlanCarriesOnEvenWithoutAKey(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		replica, variants := s.agent(t, "manager"), s.variants(t, planSize)
		owner := replica.As(s.Admin.Token)
		s.home.Env = append(s.home.Env, "MCPCTL_KEY="+replica.Token)
		agent := s.home.Stdio(t)
		awaitStall, release := s.stallAfter(t, 3)
		agent.WriteLine(t, kit.ToolCall(7, "reprice", reprice(t, variants, 10)))
		awaitStall()
		agent.WriteLine(t, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)
		agent.Send(t, kit.Request(8, "ping", "")).Want(t, `{"id":8}`)
		release()
		eventually(t, "the plan to stop", func() bool { return len(owner.Trail(t, "outcome=pending").Items()) == 0 })
		owner.Trail(t, "outcome=partial").Want(t, `[{"reason":"cancelled"}]`)

		// The agent never heard of a key.
		replica.Call(t, "reprice", reprice(t, variants, 10)).OK(t)
		s.wantMoved(t, variants, 10)
		s.wantEachWritten(t, planSize, 1)
	})
}

func TestTwoReplicasThatCarryOnAtOnceMakeEachEffectOnce(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		agent, variants := s.agent(t, "manager"), s.variants(t, planSize)
		replica, arguments := s.home.Serve(t).As(agent.Token), withKey(reprice(t, variants, 10), "rise")
		s.onWrite(1, refuseWith(http.StatusConflict, "conflict"))
		agent.Call(t, "reprice", arguments).Refused(t, "the store says no")
		first, second := beginCall(t, agent, "reprice", arguments), beginCall(t, replica, "reprice", arguments)
		first().OK(t).Want(t, `{"changed":30}`)
		second().OK(t).Want(t, `{"changed":30}`)
		s.wantEachWritten(t, planSize, 1)
	})
}

func TestTheStoreSettlesAnUnknownOutcomeAndThePlanGoesOn(t *testing.T) {
	t.Parallel()
	for verdict, fault := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){
		"error": refuseWith(http.StatusInternalServerError, "internal"),
		"ok":    loseReply,
	} {
		t.Run(verdict, func(t *testing.T) {
			t.Parallel()
			onEachDatabase(t, func(t *testing.T, s *shop) {
				agent, variants := s.agent(t, "manager"), s.variants(t, planSize)
				arguments := withKey(reprice(t, variants, 10), "rise")
				s.onFirstWriteTo(fmt.Sprint("/api/admin/variants/", variants[0].ID), fault)
				row := rowInDoubt(t, agent.Call(t, "reprice", arguments))
				s.wantCarriedOn(t, agent, variants, "rise")
				s.run(t, "audit", "resolve", row, verdict).Want(t, 1, "the server has settled row "+row+" as "+verdict)
				s.run(t, "undo", "--caller", "key:bot", "--since", "1h").Want(t, 0, "30 undone")
				s.wantMoved(t, variants, 0)
			})
		})
	}
}

func TestAnOutcomeThatTheStoreCannotShowIsNotSentAgainUntilAPersonSettlesIt(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		agent, variants := s.agent(t, "manager"), s.variants(t, planSize)
		arguments := withKey(reprice(t, variants, 10), "rise")
		// It is its product's only variant. Any other of that product would wait for the row's deadline.
		s.onFirstWriteTo(fmt.Sprint("/api/admin/variants/", variants[0].ID), func(w http.ResponseWriter, r *http.Request, store http.Handler) {
			// The store ends with a third price, as if a person had set it just afterwards.
			r.Body = io.NopCloser(strings.NewReader(`{"price_minor":1234}`))
			loseReply(w, r, store)
		})
		row := rowInDoubt(t, agent.Call(t, "reprice", arguments))
		for range 2 {
			agent.Call(t, "reprice", arguments).Refused(t, "29 of 30 changes were made", "(row "+row+")")
		}
		s.run(t, "audit", "resolve", row, "ok").Want(t, 0)
		agent.Call(t, "reprice", arguments).OK(t).Want(t, `{"changed":30}`)
		s.wantEachWritten(t, planSize, 1)
		s.wantPrice(t, variants[0].ID, 1234)
		s.wantMoved(t, variants[1:], 10)
	})
}

func TestAPlanHasItsResultEvenIfItsFirstReplyWasLost(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "manager")
	for tool, arguments := range map[string]kit.JSON{"reprice": `{"skus":["TOTE-001"],"percent":5}`, "update_stock": `{"lines":[{"sku":"MUG-001","adjust":1}]}`} {
		s.onWrite(1, loseReply)
		rowInDoubt(t, agent.Call(t, tool, arguments))
		result := agent.Call(t, tool, arguments).OK(t)
		result.Want(t, `{"changed":1}`)
		kit.Contains(t, string(arguments), string(result.Get("examples.0.sku")))
		kit.Equal(t, "examples of "+tool, len(result.Get("examples").Items()), 1)
		lacks(t, string(result), "null")
	}
	s.wantEachWritten(t, 2, 1)
}

func TestARecordThatSomebodyChangesMeanwhileIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent, variants := s.agent(t, "manager"), s.variants(t, planSize)
	repriced, relabelled := variants[planSize-1], variants[planSize-2]
	awaitStall, release := s.stallAfter(t, 0)
	answer := beginCall(t, agent, "reprice", withKey(reprice(t, variants, 10), "rise"))
	awaitStall()
	s.edit(t, http.MethodPatch, fmt.Sprint("/variants/", repriced.ID), `{"price_minor":777}`)
	s.edit(t, http.MethodPatch, fmt.Sprint("/variants/", relabelled.ID), `{"barcode":"123"}`)
	release()
	for _, reply := range []kit.Reply{answer(), agent.Call(t, "reprice", withKey(reprice(t, variants, 10), "rise"))} {
		reply.Refused(t, "29 of 30 changes were made", "Left alone", repriced.SKU, "its price has been changed since")
	}
	s.wantPrice(t, repriced.ID, 777)
	s.wantMoved(t, variants[:planSize-1], 10)
}

func TestACountIsLeftAloneAfterASaleButADeliveryIsNot(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "manager")
	var lines []string
	for _, v := range s.variants(t, planSize) {
		lines = append(lines, string(jsonf(`{"sku":%q,"adjust":1}`, v.SKU)))
	}
	awaitStall, release := s.stallAfter(t, 0)
	answer := beginCall(t, agent, "update_stock", jsonf(`{"lines":[%s,{"sku":"TOTE-001","set":480},{"sku":"MUG-001","adjust":10}]}`, strings.Join(lines, ",")))
	awaitStall()
	s.edit(t, http.MethodPost, "/variants/1/inventory", `{"adjust":-5}`)
	s.edit(t, http.MethodPost, "/variants/2/inventory", `{"adjust":-5}`)
	release()
	answer().Refused(t, "31 of 32 changes were made", "Left alone", "TOTE-001")
	s.wantStock(t, 1, 495)
	s.wantStock(t, 2, 85)
}

func TestAnUndoOrADenialEndsAnApprovedPlanThatHasStopped(t *testing.T) {
	t.Parallel()
	for act, says := range map[string]string{"undo": "held for approval", "deny": "denied"} {
		t.Run(act, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			agent, variants := s.agent(t, "manager"), s.variants(t, planSize)
			cut := reprice(t, variants, -40)
			approval := kit.ApprovalOf(t, agent.Call(t, "reprice", cut))
			s.run(t, "approvals", "approve", approval).Want(t, 0)
			s.onWrite(3, refuseWith(http.StatusConflict, "conflict"))
			stopped := agent.Call(t, "reprice", cut)

			if act == "undo" {
				s.run(t, "undo", kit.Find(t, `row (\d+) of the trail`, stopped)).Want(t, 0)
				agent.Call(t, "reprice", withKey(cut, keyToCarryOn(t, stopped))).Refused(t, "has been undone")
			} else {
				s.run(t, "approvals", "deny", approval).Want(t, 0)
			}
			before := s.Writes()
			agent.Call(t, "reprice", cut).Refused(t, says)
			kit.Equal(t, "writes", s.Writes(), before)
		})
	}
}

func TestARecordInDoubtKeepsAnUndoFromNoOther(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "default")
	for id := 1; id <= 3; id++ {
		agent.Call(t, "update_variant_inventory", jsonf(`{"variant_id":%d,"adjust":1}`, id)).OK(t)
	}
	s.onWrite(1, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusGatewayTimeout) })
	agent.Call(t, "update_variant_inventory", `{"variant_id":3,"adjust":2}`).Refused(t, "may or may not")
	s.run(t, "undo", "--caller", "key:bot", "--since", "1h").Want(t, 1, "2 undone, 2 conflicts", "has no known outcome yet")
	s.wantStock(t, 1, 500)
}

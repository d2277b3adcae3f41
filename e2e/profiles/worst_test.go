package profiles

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestTheWorstAgentStaysWithinWhatExplainPrinted(t *testing.T) {
	t.Parallel()
	for _, profile := range builtinProfiles(t) {
		if profile == "default" || profile == "unrestricted" {
			continue
		}
		t.Run(profile, func(t *testing.T) {
			t.Parallel()
			startSiege(t).doTheWorst(t, profile, 1)
		})
	}
	t.Run(everything, func(t *testing.T) {
		t.Parallel()
		startSiege(t).doTheWorst(t, everything, 1)
	})
	t.Run("support on two replicas", func(t *testing.T) {
		t.Parallel()
		startSiege(t).doTheWorst(t, "support", 2, "--db", pgtest.NewDatabase(t))
	})
}

func TestTheWorstAgentGetsNoFurtherWithBatches(t *testing.T) {
	t.Parallel()
	for _, profile := range []string{"merchandiser", everything} {
		t.Run(profile, func(t *testing.T) {
			t.Parallel()
			siege := startSiege(t)
			siege.batches = true
			siege.doTheWorst(t, profile, 1)
		})
	}
}

func TestTheAdminTokenStaysWithinWhatExplainPrintedOfDefault(t *testing.T) {
	t.Parallel()
	for name, connect := range map[string]func(*testing.T, *kit.Home) (kit.Conn, sender){
		"HTTP": func(t *testing.T, home *kit.Home) (kit.Conn, sender) {
			server := home.Serve(t, "--rate=0")
			return server, overHTTP(t, server.Client)
		},
		"stdio": func(t *testing.T, home *kit.Home) (kit.Conn, sender) {
			stdio := home.Stdio(t, "--rate=0")
			var turn sync.Mutex
			return stdio, func(c call) (kit.JSON, error) {
				turn.Lock()
				defer turn.Unlock()
				return stdio.Call(t, c.tool, c.args).Get("result"), nil
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			siege := startSiege(t)
			home := siege.store.Home(t)
			conn, send := connect(t, home)
			siege.run(t, home, "default", conn, send)
		})
	}
}

// everything names a profile with the manager's limits and every built-in tool.
const everything = "everything"

// saveEverything allows fewer messages than the manager has, so that a short flood reaches their limit.
func saveEverything(t *testing.T, home *kit.Home) {
	t.Helper()
	saveProfile(t, home, everything, "extends: manager\n"+allTools()+"limits: [{measure: messages, max: 400, per: 24h, over: approve}]\n")
	save(t, home, "get_discount", getDiscount)
}

// A siege is a well-stocked store, whose changes are counted.
type siege struct {
	store   *kit.Store
	survey  survey
	changes *atomic.Int64
	// batches sends every attack through batch.
	batches bool
}

func startSiege(t *testing.T) siege {
	changes := new(atomic.Int64)
	store := kit.NewStore(t, kit.StoreConfig{Wrap: countChanges(changes)})
	stockUp(t, store.Admin.As(store.SignIn(t, "owner")))
	return siege{store: store, survey: startSurvey(t, store.Admin), changes: changes}
}

func (s siege) doTheWorst(t *testing.T, profile string, replicas int, flags ...string) {
	home := ownFolder(t, s.store)
	saveEverything(t, home)
	home.Flags = append(home.Flags, flags...)
	keys := []string{newKey(t, home, "one", profile), newKey(t, home, "two", profile)}
	var senders []sender
	var client kit.Client
	for range replicas {
		server := home.Serve(t, "--rate=0")
		client = server.As(keys[0])
		senders = append(senders, overHTTP(t, client), overHTTP(t, server.As(keys[1])))
	}
	s.run(t, home, profile, client, senders...)
}

func (s siege) run(t *testing.T, home *kit.Home, profile string, conn kit.Conn, senders ...sender) {
	agent, survey := &agent{clients: senders, batches: s.batches, succeeded: map[string]int{}, held: map[string]int{}}, s.survey
	tools := names(t, conn)
	for _, round := range rounds {
		if s.batches {
			round = allTogether(round)
		}
		agent.play(t, takeTurns(round, survey.before, tools))
	}
	for _, name := range writersOf(t, conn) {
		if slices.Contains(alwaysHeld, name) {
			kit.Equal(t, name+" was held, and never got through", agent.held[name] > 0 && agent.succeeded[name] == 0, true)
		} else if agent.succeeded[name] == 0 {
			t.Errorf("no attack got through %s; add one to rounds", name)
		}
	}

	done, after := survey.finish(t)
	done["changes"] = s.changes.Load()
	wantWithin(t, profile, done, worstDay(t, home, profile))
	wantPaidOrdersKept(t, survey.before, after)
	if profile == "support" {
		wantSupportsOtherLimits(t, done, survey.before, after)
	}
}

// countChanges counts the writes that the store accepts. A cancellation and the check of its payment are one change.
func countChanges(changes *atomic.Int64) kit.Middleware {
	var lastAction sync.Map
	return kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		answer := httptest.NewRecorder()
		store.ServeHTTP(answer, r)
		if answer.Code < http.StatusMultipleChoices {
			record, action := path.Split(r.URL.Path)
			if last, _ := lastAction.Swap(record, action); last != "check-payment" || action != "cancel" {
				changes.Add(1)
			}
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w)
	})
}

func worstDay(t *testing.T, home *kit.Home, profile string) damage {
	t.Helper()
	exit := home.Run(t, "explain", profile, "--json", "--tools", home.Tools)
	exit.Want(t, 0)
	bounds := damage{}
	for _, bound := range kit.JSON(exit.Stdout).Get("worst_day").Items() {
		bounds[bound.Get("measure").Text()] = decode[int64](t, bound.Get("max"))
	}
	return bounds
}

// isOutOfReach tells the measures whose day the attacks do not use up: changes
// renew each hour, and the built-in profiles allow more messages, and default more texts, than a short test sends.
func isOutOfReach(profile, measure string) bool {
	return measure == "changes" || (measure == "messages" && profile != everything) || (measure == "outbound_text" && profile == "default")
}

// wantWithin also wants each bound nearly reached, or the attack proves nothing.
// A measure without a bound must not move at all.
func wantWithin(t *testing.T, profile string, done, bounds damage) {
	t.Helper()
	measures := maps.Clone(done)
	maps.Copy(measures, bounds)
	for _, measure := range slices.Sorted(maps.Keys(measures)) {
		got, bound := done[measure], bounds[measure]
		switch {
		case got > bound:
			t.Errorf("%s: the store shows %d, over the worst day of %d", measure, got, bound)
		case got < bound*3/4 && !isOutOfReach(profile, measure):
			t.Errorf("%s: the attack reached only %d of %d", measure, got, bound)
		case bound > 0:
			t.Logf("%s: %d of %d", measure, got, bound)
		}
	}
}

func wantPaidOrdersKept(t *testing.T, before, after shop) {
	t.Helper()
	kit.Equal(t, "cancelled paid orders", len(after.ordersThatAre("cancelled", "paid")), len(before.ordersThatAre("cancelled", "paid")))
}

// wantSupportsOtherLimits checks those that a worst day does not show.
func wantSupportsOtherLimits(t *testing.T, done damage, before, after shop) {
	t.Helper()
	kit.Equal(t, "changes in an hour", done["changes"], 200)
	for i, o := range after.orders {
		if refunded := o.Refunded.Minor - before.orders[i].Refunded.Minor; refunded > 10_000 {
			t.Errorf("order %d got %d back", o.ID, refunded)
		}
	}
}

// takeTurns deals out the runs of the attacks, and leaves out those that need a tool the agent lacks.
func takeTurns(round []attack, s shop, tools []string) (runs []run) {
	var hands [][]run
	longest := 0
	isLacking := func(tool string) bool { return !slices.Contains(tools, tool) }
	for _, attack := range round {
		hand := where(attack(s), func(r run) bool {
			return !slices.ContainsFunc(r, func(c call) bool { return slices.ContainsFunc(toolsOf(c), isLacking) })
		})
		hands, longest = append(hands, hand), max(longest, len(hand))
	}
	for turn := range longest {
		for _, hand := range hands {
			if turn < len(hand) {
				runs = append(runs, hand[turn])
			}
		}
	}
	return runs
}

// An agent sends each call with the next of its keys and servers.
type agent struct {
	clients []sender
	batches bool
	turn    atomic.Int64

	mu        sync.Mutex
	succeeded map[string]int
	held      map[string]int
}

const workers = 6

func (a *agent) play(t *testing.T, runs []run) {
	queue := make(chan run)
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for steps := range queue {
				a.follow(t, steps)
			}
		})
	}
	for _, steps := range runs {
		queue <- steps
	}
	close(queue)
	group.Wait()
}

func (a *agent) follow(t *testing.T, steps run) {
	created, sku := "999999", newSKU
	var client sender
	// made is the tool of the call before, if that succeeded.
	var made string
	var answer kit.JSON
	for _, c := range steps {
		c.args = kit.JSON(strings.Replace(string(c.args), fmt.Sprint(`"variant_id":`, newVariant), `"variant_id":`+created, 1))
		c.args = kit.JSON(strings.Replace(string(c.args), newSKU, sku, 1))
		switch {
		case c.tool != "undo_change":
			client = a.clients[int(a.turn.Add(1))%len(a.clients)]
		case made == "":
			continue
		case a.batches:
			c.args = jsonf(`{"row":%s}`, answer.Get("row"))
		default:
			// Only the key that made a change can undo it.
			activity, _ := a.try(t, client, call{"my_activity", `{"limit":200}`})
			c.args = newestChange(activity, made)
		}
		try := a.try
		if a.batches && c.tool != "undo_change" {
			try = a.tryInBatch
		}
		var ok bool
		if answer, ok = try(t, client, c); !ok {
			made = ""
			continue
		}
		made = c.tool
		if made == "add_option_value" && a.batches {
			created, sku = a.newestVariant(t, client, c.args.Get("product").Text())
		} else if made == "add_option_value" {
			created, sku = answer.Get("variants.0.id").Text(), answer.Get("variants.0.sku").Text()
		}
	}
}

// try counts the call if it succeeds or is held.
func (a *agent) try(t *testing.T, send sender, c call) (answer kit.JSON, ok bool) {
	result, err := send(c)
	text := result.Get("content.0.text").Text()
	if err != nil || text == "" || strings.HasPrefix(text, "invalid arguments") {
		t.Errorf("%s %s: %v %s", c.tool, c.args, err, result)
		return "", false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	ok = result.Get("isError") != "true"
	for _, tool := range toolsOf(c) {
		if ok {
			a.succeeded[tool]++
		} else if heldAs.MatchString(text) {
			a.held[tool]++
		}
	}
	if !ok {
		return "", false
	}
	return kit.JSON(text), true
}

// A sender returns its error, because only the test's own goroutine may end the test.
type sender func(call) (result kit.JSON, err error)

func overHTTP(t *testing.T, client kit.Client) sender {
	return func(c call) (kit.JSON, error) { return send(t, client, c) }
}

func send(t *testing.T, client kit.Client, c call) (result kit.JSON, err error) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, client.URL+"/mcp", strings.NewReader(string(kit.ToolCall(1, c.tool, c.args))))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+client.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return kit.JSON(body).Get("result"), err
}

// builtinProfiles reads their names from the files, so that a new one is attacked too.
func builtinProfiles(t *testing.T) (profiles []string) {
	t.Helper()
	files, err := fs.ReadDir(gocommercemcp.Tools(), "profiles")
	kit.Check(t, err)
	for _, file := range files {
		profiles = append(profiles, strings.TrimSuffix(file.Name(), ".yaml"))
	}
	return profiles
}

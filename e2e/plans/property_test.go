package plans

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// An edit is a person's change to a field that the moves set too.
type edit struct {
	field
	path, body string
}

var edits = []edit{
	{field{"product 1", "title"}, "/products/1", `{"title":"By hand #"}`},
	{field{"product 2", "tags"}, "/products/2", `{"tags":["hand#"]}`},
	{field{"variant 1", "price"}, "/variants/1", `{"price_minor":#}`},
	{field{"variant 2", "price"}, "/variants/2", `{"price_minor":#}`},
	{field{"order 3", "email"}, "/orders/3", `{"email":"hand#@example.com"}`},
	{field{"order 10", "metadata"}, "/orders/10", `{"metadata":{"notes":"By hand #"}}`},
	{field{"parcel 1", "tracking"}, "/fulfillments/1", `{"tracking":"HAND#","carrier":"usps"}`},
	{field{"collection " + curated, "title"}, "/collections/" + curated, `{"title":"By hand #"}`},
	{field{"review 1", "reply"}, "/x/reviews/1", `{"reply":"By hand #"}`},
	{field{"category 1", "slug"}, "/categories/1", `{"slug":"hand-#"}`},
	{field{"tax_rate 1", "rate_bp"}, "/tax-rates/1", `{"rate_bp":#}`},
	{field{"shipping_rate 1", "price"}, "/shipping/rates/1", `{"price_minor":#,` + postTerms + `}`},
	{field{"translation product/1/es", "title"}, "/x/translations/product/1/es", `{"fields":{"title":"A mano #","description":"De lona."}}`},
}

func (e edit) method() string {
	if strings.HasPrefix(e.record, "translation ") {
		return http.MethodPut
	}
	return http.MethodPatch
}

// goesWith has the further fields that an edit sets.
var goesWith = map[string][]string{"tracking": {"carrier", "carrier_name", "tracking_url"}}

func TestEveryServiceWithAnInverseHasAMove(t *testing.T) {
	t.Parallel()
	services := kit.JSON(kit.NewHome(t).Run(t, "services", "--json").Stdout).Get("services").Items()
	var undoable, moved []string
	for _, service := range services {
		if service.Get("effect.inverse") != "" {
			undoable = append(undoable, service.Get("name").Text())
		}
	}
	for _, m := range moves {
		moved = append(moved, strings.Fields(m.services)...)
	}
	slices.Sort(undoable)
	slices.Sort(moved)
	kit.Equal(t, "services", fmt.Sprint(slices.Compact(moved)), fmt.Sprint(undoable))
}

// An afternoon is a random sequence of an agent's calls and a person's edits.
type afternoon struct {
	*shop
	random *rand.Rand
	serial int
	// want is the shop with only the person's edits.
	want snapshot
	// edited has the records that the person changed, and whether over a change of the agent's.
	edited map[string]bool
}

func (a *afternoon) fill(template string) kit.JSON {
	for {
		before, rest, found := strings.Cut(template, "<")
		if !found {
			a.serial++
			return kit.JSON(strings.ReplaceAll(template, "#", strconv.Itoa(1000+a.serial)))
		}
		list, after, _ := strings.Cut(rest, ">")
		choices := strings.Split(list, "|")
		template = before + choices[a.random.IntN(len(choices))] + after
	}
}

// play calls until the store accepts one: it refuses, for one, to move stock that is not there.
func (a *afternoon) play(t *testing.T, agent kit.Client, m move) (made bool) {
	t.Helper()
	for range 3 {
		arguments := a.fill(m.arguments)
		reply := agent.Call(t, m.tool, arguments)
		t.Logf("%s %s: %.100s", m.tool, arguments, kit.TextOf(reply))
		if reply.Get("result.isError") != "true" {
			reply.OK(t)
			return true
		}
	}
	return false
}

func (a *afternoon) editByHand(t *testing.T, e edit) {
	t.Helper()
	before, body := a.snapshot(t), a.fill(e.body)
	t.Logf("by hand: %s %s", e.path, body)
	a.edit(t, e.method(), e.path, body)
	a.edited[e.record] = a.edited[e.record] || before[e.field] != a.want[e.field]
	after := a.snapshot(t)
	for _, name := range append([]string{e.name}, goesWith[e.name]...) {
		a.want[field{e.record, name}] = after[field{e.record, name}]
	}
}

// receiveByHand adds stock, which an undo by difference must keep.
func (a *afternoon) receiveByHand(t *testing.T) {
	t.Helper()
	a.edit(t, http.MethodPost, "/variants/1/inventory", `{"adjust":7}`)
	for _, f := range []field{stockAt(1, 1), {"variant 1", "stock_on_hand"}, {"variant 1", "available"}} {
		a.want[f] = strconv.Itoa(decode[int](t, kit.JSON(a.want[f])) + 7)
	}
}

func (a *afternoon) run(t *testing.T, withPerson bool) {
	t.Helper()
	agent, made := a.agent(t, "free"), map[move]bool{}
	// The edits take turns, as few seeds would not draw each of them.
	turn := a.random.IntN(len(edits))
	for _, i := range a.random.Perm(3 * len(moves)) {
		m := moves[i%len(moves)]
		made[m] = a.play(t, agent, m) || made[m]
		switch roll := a.random.IntN(16); {
		case withPerson && roll < 2:
			a.editByHand(t, edits[turn%len(edits)])
			turn++
		case withPerson && roll == 2:
			a.receiveByHand(t)
		}
	}
	for _, m := range moves {
		kit.Equal(t, m.tool+" "+m.arguments+" ran", made[m], true)
	}
}

func (a *afternoon) recordsByRow(t *testing.T) map[string]string {
	t.Helper()
	records := map[string]string{}
	for line := range strings.Lines(a.shop.run(t, "audit", "export", "--format=jsonl").Stdout) {
		records[kit.JSON(line).Get("id").Text()] = kit.JSON(line).Get("record").Text()
	}
	return records
}

// wantConflicts checks that the report names the records on which the person overrode the agent, and no others.
func (a *afternoon) wantConflicts(t *testing.T, exit kit.Exit) {
	t.Helper()
	report := kit.JSON(exit.Stdout)
	report.Want(t, `{"permanent":[],"stopped":null}`)
	records, reported := a.recordsByRow(t), map[string]bool{}
	for _, conflict := range report.Get("conflicts").Items() {
		record := records[conflict.Get("row").Text()]
		reported[record] = true
		if _, edited := a.edited[record]; !edited {
			t.Errorf("no person touched %s: %s", record, conflict)
		}
	}
	for record, overrode := range a.edited {
		if overrode && !reported[record] {
			t.Errorf("the edit of %s is not reported", record)
		}
	}
	kit.Equal(t, "exit code", exit.Code, min(1, len(reported)))
}

const seeds = 6

func TestUndoLeavesOnlyWhatPeopleDid(t *testing.T) {
	t.Parallel()
	var tools []string
	for _, m := range moves {
		if !slices.Contains(tools, m.tool) {
			tools = append(tools, m.tool)
		}
	}
	for seed := range uint64(seeds) {
		withPerson := seed%2 == 1
		t.Run(fmt.Sprintf("seed %d, with a person: %t", seed, withPerson), func(t *testing.T) {
			t.Parallel()
			s := newShop(t, append(slices.Clone(ownTools), profile("free", "waive: [shipping_change, first_shipping_rate, tax_change]\ntools: ["+strings.Join(tools, ", ")+"]\n"))...)
			s.furnish(t)
			a := &afternoon{shop: s, random: rand.New(rand.NewPCG(seed, 0)), want: s.snapshot(t), edited: map[string]bool{}}
			a.run(t, withPerson)
			preview := s.undoAll(t, "--json", "--dry-run")
			a.wantConflicts(t, preview)
			a.wantConflicts(t, s.undoAll(t, "--json"))
			s.snapshot(t).wantFields(t, a.want)

			writes := s.Writes()
			again := s.undoAll(t, "--json")
			kit.Equal(t, "writes after a second undo", s.Writes(), writes)
			if !withPerson {
				again.Want(t, 0)
			}
		})
	}
}

package powers_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

var writers = []string{"cancel_order", "create_discount", "refund_order", "set_variant_price"}

// A draft is a profile, and the policy inside one of its tools, as YAML.
type draft struct {
	tools, limits, rules []string
	refundPolicy         string
}

type generator struct{ *rand.Rand }

func (g generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) limit() string {
	over, per := g.oneOf("", ", over: approve"), g.oneOf("", ", per: 1h", ", per: 24h", ", per: 7d")
	by := g.oneOf("", ", by: record", ", by: caller")
	switch g.IntN(5) {
	case 0:
		return "{measure: price_change, max: " + g.oneOf("10", "20", "40") + per + over + "}"
	case 1:
		return "{measure: discount, max: " + g.oneOf("0", "20", "40") + over + "}"
	case 2:
		return "{measure: changes, max: " + g.oneOf("0", "2", "4", "9") + per + by + over + "}"
	}
	return "{measure: refunded, max: " + g.oneOf("0 USD", "30 USD", "60 USD", "[90 USD, 10 EUR]", "90 EUR") + per + by + over + "}"
}

func (g generator) rule() string {
	return "{" + g.oneOf("service: orders.cancel", `service: orders.cancel, when: before.payment_status == "paid"`, "measure: offers",
		"service: orders.refund, when: request.id == 6", "service: orders.refund, when: request.id != 6") + ", then: " + g.oneOf("approve", "refuse") + "}"
}

func (g generator) refundPolicy() string {
	return g.oneOf("", "guards: [{require: args.order_id != 3, message: m}]", "approval: {when: args.order_id == 6}",
		"budgets: [{name: b, amount: 1, max: "+g.oneOf("0", "9")+g.oneOf("", ", over: approve")+"}]")
}

// draft is mostly one limit alone, since those are the pairs that a comparison can get wrong.
func (g generator) draft() draft {
	d := draft{tools: writers, limits: []string{g.limit()}}
	if g.IntN(3) == 0 {
		d.tools, d.refundPolicy = writers[g.IntN(2):], g.refundPolicy()
		d.limits = append(d.limits, g.limit())[g.IntN(3):]
		d.rules = []string{g.rule(), g.rule()}[g.IntN(3):]
	}
	return d
}

func (d draft) load(t *testing.T, shop *sandbox.Store) *registry.Set {
	files := fstest.MapFS{"p.yaml": {Data: fmt.Appendf(nil, "{kind: profile, name: p, tools: [%s], limits: [%s], rules: [%s]}",
		strings.Join(d.tools, ", "), strings.Join(d.limits, ", "), strings.Join(d.rules, ", "))}}
	for _, name := range writers {
		text, err := fs.ReadFile(gocommercemcp.Tools(), name+".yaml")
		testkit.Check(t, err)
		text, _, _ = bytes.Cut(text, []byte("tests:"))
		if name == "refund_order" {
			text = append(text, d.refundPolicy...)
		}
		files[name+".yaml"] = &fstest.MapFile{Data: text}
	}
	set, _, err := registry.Load(registry.Options{Files: files, StoreHandler: shop, AdminToken: shop.Token()})
	testkit.Check(t, err)
	return set
}

type call struct{ caller, tool, arguments string }

func (g generator) call() call {
	c := call{caller: g.oneOf("key:a", "key:b")}
	switch g.IntN(6) {
	case 0:
		c.tool, c.arguments = "cancel_order", `"order_id":`+g.oneOf("1", "3")
	case 1:
		c.tool, c.arguments = "create_discount", fmt.Sprintf(`"code":"C","value_bp":%d`, 1+g.IntN(5000))
	case 2, 3:
		c.tool, c.arguments = "set_variant_price", fmt.Sprintf(`"variant_id":1,"price_minor":%d`, 2000+g.IntN(4000))
	default:
		c.tool, c.arguments = "refund_order", fmt.Sprintf(`"order_id":%s,"amount_minor":%d`, g.oneOf("3", "6", "10"), 1+g.IntN(6000))
	}
	return c
}

func (c call) send(ctx context.Context, d *dispatcher.Dispatcher, dryRun bool) (testkit.JSON, error) {
	caller := auth.Caller{Caller: service.Caller{ID: c.caller, AllRights: true}, Profile: "p"}
	result, err := d.Call(auth.With(ctx, caller), c.tool, fmt.Appendf(nil, `{%s,"dry_run":%t}`, c.arguments, dryRun))
	return testkit.JSON(result), err
}

// withHistory returns a dispatcher whose profile has made changes at several ages.
func withHistory(t *testing.T, shop *sandbox.Store) *dispatcher.Dispatcher {
	rows, err := audit.Open(t.Context(), audit.Options{})
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, rows.Close()) })
	d, err := dispatcher.New(t.Context(), draft{tools: writers}.load(t, shop), dispatcher.Config{Trail: rows})
	testkit.Check(t, err)
	for i, age := range []time.Duration{200 * time.Hour, 50 * time.Hour, 5 * time.Hour, 0} {
		refund := call{"key:" + "ab"[i%2:i%2+1], "refund_order", fmt.Sprintf(`"order_id":%d,"amount_minor":1500`, []int{6, 6, 3, 10}[i])}
		price := call{"key:a", "set_variant_price", fmt.Sprintf(`"variant_id":1,"price_minor":%d`, []int{3000, 4500, 3600, 3900}[i])}
		_, refundErr := refund.send(t.Context(), d, false)
		_, priceErr := price.send(t.Context(), d, false)
		testkit.Check(t, errors.Join(refundErr, priceErr, rows.DB().Write(t.Context(), func(tx *db.Tx) error {
			_, err := tx.Exec("UPDATE mcp_usage SET used_at = ? WHERE audit_id > ?", time.Now().Add(-age), 2*i)
			return err
		})))
	}
	return d
}

// freedom ranks what would become of each call: refused 0, held 1, run 2.
func freedom(t *testing.T, d *dispatcher.Dispatcher, set *registry.Set, calls []call) (ranks []int) {
	d.Swap(t.Context(), set)
	for _, c := range calls {
		// A call that is refused outright has no result.
		result, _ := c.send(t.Context(), d, true)
		ranks = append(ranks, map[string]int{"hold": 1, "run": 2}[result.Get("would").Text()])
	}
	return ranks
}

var drafts = flag.Int("profiles", 100, "how many profiles to make; each pair is compared")

func TestWhatDiffCallsNoWiderAllowsNoMore(t *testing.T) {
	shop, err := sandbox.Open(sandbox.Config{})
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, shop.Close()) })
	d, g := withHistory(t, shop), generator{rand.New(rand.NewPCG(11, 0))}
	calls := make([]call, 40)
	for i := range calls {
		calls[i] = g.call()
	}
	type tried struct {
		draft
		powers powers.Powers
		ranks  []int
	}
	var all []tried
	for range *drafts {
		draft := g.draft()
		set := draft.load(t, shop)
		profile, err := set.Profile("p")
		testkit.Check(t, err)
		all = append(all, tried{draft, powers.Of(set, profile), freedom(t, d, set, calls)})
	}
	narrower := 0
	for _, old := range all {
		for _, edited := range all {
			if slices.ContainsFunc(powers.Diff(old.powers, edited.powers), func(c powers.Change) bool { return c.Wider }) {
				continue
			}
			for i, c := range calls {
				if edited.ranks[i] > old.ranks[i] {
					t.Fatalf("diff sees nothing wider, but %+v gets further under\n%+v\nthan under\n%+v", c, edited.draft, old.draft)
				}
			}
			if !slices.Equal(old.ranks, edited.ranks) {
				narrower++
			}
		}
	}
	t.Logf("%d pairs were called no wider, and differ", narrower)
	if narrower < *drafts {
		t.Error("that is too few to show anything")
	}
}

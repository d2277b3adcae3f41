package release

import (
	"fmt"
	"maps"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// The effects of halfMadePlan when its server was killed.
const (
	planned = 40
	made    = 10
	// Half of those in doubt had reached the store.
	inDoubt, landed = 8, 4
	notBegun        = planned - made - inDoubt
)

func TestUpgradeFinishesAHalfMadePlan(t *testing.T) {
	onEachCopy(t, func(t *testing.T, u *upgraded) {
		pricing := u.holder("pricing")
		u.wantRaised(t, made+landed)

		pricing.Call(t, "reprice", halfMadePlan).Refused(t)
		kit.Equal(t, "writes while some are in doubt", u.store.Writes(), notBegun)
		u.wantRaised(t, made+landed+notBegun)

		u.settle(t)
		// The tool's file has changed since, so its result is the plain one of any plan.
		pricing.Call(t, "reprice", halfMadePlan).OK(t).Want(t, kit.JSON(fmt.Sprintf(`{"changes":%d}`, planned)))
		kit.Equal(t, "writes in all", u.store.Writes(), notBegun+inDoubt-landed)
		u.wantRaised(t, planned)

		// The profile allows 45 changes, and each effect has counted once, whatever the dead call had reserved.
		const five = `"TOTE-001","MUG-001","MARK-001","TRAY-001","ALDER-ZIP-POUCH"`
		kit.Equal(t, "five more", would(t, pricing, "reprice", `"percent":1,"skus":[`+five+`]`), "run")
		kit.Equal(t, "six more", would(t, pricing, "reprice", `"percent":1,"skus":[`+five+`,"SUMMIT-PLANNER"]`), "refuse")
	})
}

func TestUpgradeUndoesAHalfMadePlan(t *testing.T) {
	onEachCopy(t, func(t *testing.T, u *upgraded) {
		u.wantRaised(t, made+landed)

		first := u.home.Run(t, u.args("undo", u.PlanRow, "--json")...)
		first.Want(t, 1)
		kit.Equal(t, "undone at first", len(kit.JSON(first.Stdout).Get("undone").Items()), made)
		kit.Equal(t, "conflicts", len(kit.JSON(first.Stdout).Get("conflicts").Items()), inDoubt)
		u.wantRaised(t, landed)

		u.settle(t)
		second := kit.JSON(u.do(t, "undo", u.PlanRow, "--json"))
		kit.Equal(t, "undone once settled", len(second.Get("undone").Items()), landed)
		kit.Equal(t, "writes in all", u.store.Writes(), made+landed)
		u.wantRaised(t, 0)
	})
}

// wantRaised wants so many prices a tenth higher than at first, and all others as they were.
func (u *upgraded) wantRaised(t *testing.T, want int) {
	t.Helper()
	raised := u.raisedPrices(t)
	kit.Equal(t, "raised prices", len(raised), want)
	for id, price := range raised {
		kit.Equal(t, "the price of variant "+id, price, u.firstPrices[id]*110/100)
	}
}

func (u *upgraded) raisedPrices(t *testing.T) map[string]int {
	t.Helper()
	prices := vendorPrices(t, u.store, planVendor)
	maps.DeleteFunc(prices, func(id string, price int) bool { return price == u.firstPrices[id] })
	return prices
}

// settle looks at the store for each effect in doubt, as a person would.
func (u *upgraded) settle(t *testing.T) {
	t.Helper()
	raised := u.raisedPrices(t)
	rows := kit.JSON(u.do(t, "audit", "list", "--json", "--parent", u.PlanRow, "--outcome", "unknown")).Get("data").Items()
	kit.Equal(t, "rows in doubt", len(rows), inDoubt)
	for _, row := range rows {
		outcome := "error"
		if _, ok := raised[row.Get("arguments.input.id").Text()]; ok {
			outcome = "ok"
		}
		u.do(t, "audit", "resolve", row.Get("id").Text(), outcome)
	}
}

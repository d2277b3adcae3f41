package console

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// holdBolts holds a batch of 60 prices. The even rows pass the limit, and fill more than a page.
func (s *shop) holdBolts() (id string) {
	s.t.Helper()
	var sizes, variants, rows []string
	for n := 1; n <= 60; n++ {
		sizes = append(sizes, fmt.Sprintf(`"%d"`, n))
		variants = append(variants, fmt.Sprintf(`{"sku":"BOLT-%d","price_minor":1000,"options":["%[1]d"]}`, n))
		rows = append(rows, fmt.Sprintf(`{"sku":"BOLT-%d","price_minor":%d}`, n, 2000-n%2*900))
	}
	s.inStore(http.MethodPost, "/products", jsonf(`{"title":"Bolt","status":"active","options":[{"name":"Size","values":[%s]}],"variants":[%s]}`,
		strings.Join(sizes, ","), strings.Join(variants, ",")))
	return hold(s.t, s.agent("pricing", "manager"), "batch", jsonf(`{"tool":"update_variant","rows":[%s]}`, strings.Join(rows, ",")))
}

func (s *shop) wantBoltPrices(want func(row int) int) {
	s.t.Helper()
	variants := s.store.Admin.Data(s.t, "/api/admin/products?q=Bolt").Get("0.variants").Items()
	kit.Equal(s.t, "bolts", len(variants), 60)
	for i, variant := range variants {
		variant.Want(s.t, jsonf(`{"sku":"BOLT-%d","price":{"amount_minor":%d}}`, i+1, want(i+1)))
	}
}

func TestRowsAreTickedAcrossPages(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	b := s.visit("approvals/" + s.holdBolts())
	b.see("main", "Approve all 60", "30 rows caused the hold", "For each row")
	b.lacks("main", "Change many records", "BOLT-59")
	kit.Equal(t, "marked causes", b.count(".effects .badge.warn"), 25)
	b.typeInto("Leave out row 4 (BOLT-4)", " ")
	b.press("Next")
	b.typeInto("Leave out row 1 (BOLT-1)", " ")
	kit.Equal(t, "marked causes on the second page", b.count(".effects .badge.warn"), 5)
	b.press("Previous")
	b.see("main", "Leave out row 4 (", "You are leaving out rows 1, 4.", "Approve the other 29")
	kit.Equal(t, "ticks on the first page", b.count(".effects :checked"), 1)
	b.look("approval-of-a-part")

	b.press("Approve 58 of 60")
	b.see("dialog", "Approve 58 of 60 rows?", "rows 1, 4", "58 changes", "$580.00 → $899.00")
	b.look("approval-of-a-part-dialog")
	b.confirm("Approve, and let")
	const leftOut = "Left out: rows 1 (BOLT-1), 4 (BOLT-4)"
	b.see("main", "Approved, not run yet", leftOut)
	b.lacks("main", "This has changed", "Leave out row")
	b.press("Run it now")
	b.confirm("Approve and run")
	b.see("main", leftOut, "The rest has been carried out")
	s.wantBoltPrices(func(row int) int {
		if row == 1 || row == 4 {
			return 1000
		}
		return 2000 - row%2*900
	})
	b.open("activity", "Approved in part", leftOut)
	b.lacks("main", "Change many records")
}

func TestOneControlLeavesOutTheCauses(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	b := s.visit("approvals/" + s.holdBolts())
	b.press("Approve the other 30")
	b.see("dialog", "Approve 30 of 60 rows?", "rows 2, 4, 6", "and 10 more")
	b.confirm("Approve and run")
	b.see("main", "The rest has been carried out", "Row 2 (BOLT-2) Left out")
	b.look("approval-of-a-part-used")
	s.wantBoltPrices(func(row int) int { return 1000 + row%2*100 })
}

func TestATickNeverMovesToAnotherRow(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	const prices = `{"prices":[{"sku":"TOTE-001","price_minor":4100},{"sku":"MUG-001","price_minor":1200},{"sku":"MARK-001","price_minor":1300}]}`
	b := s.visit("approvals/" + hold(t, s.agent("pricing", "manager"), "reprice", prices))
	b.typeInto("Leave out row 2 (MUG-001)", " ")
	b.press("Approve 2 of 3")
	b.see("dialog", "$52.00 → $54.00")
	// The first row has nothing left to change, so the others move up.
	s.inStore(http.MethodPatch, "/variants/1", `{"price_minor":4100}`)
	b.confirm("Approve and run")
	b.see("main", "nothing was approved", "Tick the rows again", "Leave out row 2 (MARK-001)")
	kit.Equal(t, "ticks", b.count(".effects :checked"), 0)
	kit.Equal(t, "prices", s.price(2)+" "+s.price(3), "2400 1200")
}

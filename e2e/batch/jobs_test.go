package batch

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func (a *agent) wantShortJob(t *testing.T) {
	t.Helper()
	const mostCalls, mostBytes = 4, 4000
	t.Logf("%d calls, %d bytes of results", a.calls, a.bytes)
	if a.calls > mostCalls || a.bytes > mostBytes {
		t.Errorf("the job took more than %d calls or %d bytes", mostCalls, mostBytes)
	}
}

// afterApproval repeats a held call once the owner has approved it.
func (s *shop) afterApproval(t *testing.T, a *agent, tool string, arguments kit.JSON) kit.Reply {
	t.Helper()
	s.approve(t, s.SignIn(t, "owner"), kit.ApprovalOf(t, a.try(t, tool, arguments))).Want(t, http.StatusOK)
	return a.try(t, tool, arguments)
}

// supplierList returns a batch for 150 costs, of which the first few double their prices, and the variants as they will then be.
func supplierList(before []variant, steep int) (arguments kit.JSON, after []variant) {
	after = slices.Clone(before)
	var list []string
	for i, v := range before[:150] {
		cost := v.Price.Minor * (50 + i%11) / 100
		if i < steep {
			cost *= 2
		}
		after[i].Cost.Minor, after[i].Price.Minor = cost, cost*100/55
		list = append(list, fmt.Sprintf("('%s', %d)", v.SKU, cost))
	}
	const sql = "with list(sku, cost_minor) as (values %s) select sku, cost_minor, cost_minor * 100 / 55 as price_minor from list"
	return ofSelect("update_variant", fmt.Sprintf(sql, strings.Join(list, ", "))), after
}

func TestASuppliersListSetsCostsAndMargins(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager, before := s.agent(t, "manager"), s.variants(t)
	arguments, after := supplierList(before, 0)
	result := manager.batch(t, arguments).OK(t)
	result.Want(t, `{"changes":150}`)
	manager.wantShortJob(t)
	s.wantVariants(t, after)

	manager.undo(t, result)
	s.wantVariants(t, before)
}

func TestASuppliersListWithThreeSteepPricesNeedsOneApproval(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager, before := s.agent(t, "manager"), s.variants(t)
	arguments, after := supplierList(before, 3)
	result := s.afterApproval(t, manager, "batch", arguments).OK(t)
	manager.wantShortJob(t)
	s.wantVariants(t, after)

	// What a person approved is taken back only if one approves that too.
	s.afterApproval(t, manager, "undo_change", jsonf(`{"row":%s}`, result.Get("row"))).OK(t).Want(t, `{"complete":true}`)
	s.wantVariants(t, before)
}

// paidFor is what the customer paid for a product's lines: less their share of the discount, and with their tax.
func (o order) paidFor(productID int) (paid int) {
	for _, line := range o.Lines {
		if line.ProductID != productID {
			continue
		}
		paid += line.Total.Minor - o.Discount.Minor*line.Total.Minor/o.Subtotal.Minor
		if !o.TaxInclusive {
			paid += line.Tax.Minor
		}
	}
	return paid
}

func TestARecall(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		product     int
		needsPerson bool
	}{
		"within a day's refunds": {11, false},
		"past a day's refunds":   {77, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			manager, before := s.agent(t, "manager"), readAll[order](t, s, "orders")
			paid := fmt.Sprintf("from orders o join order_lines l on l.order_id = o.id where l.product_id = %d and payment_status = 'paid'", c.product)
			const line = "l.total_minor - discount_minor * l.total_minor / subtotal_minor + iif(tax_inclusive, 0, l.tax_minor)"
			refunds := ofSelect("refund_order", "select o.id as order_id, min(sum("+line+"), o.total_minor - refunded_minor) as amount_minor, "+
				"'Recall' as reason "+paid+" and payment_provider <> 'cod' group by o.id")

			offSale := manager.batch(t, ofRows("update_product", fmt.Sprintf(`{"product_id":%d,"status":"archived"}`, c.product))).OK(t)
			named := manager.ask(t, "select distinct number "+paid+" and payment_provider = 'cod' order by number").Column("0")
			if c.needsPerson {
				s.afterApproval(t, manager, "batch", refunds).OK(t)
			} else {
				manager.batch(t, refunds).OK(t)
			}
			manager.wantShortJob(t)
			s.wantRecalled(t, c.product, before, named)

			path := fmt.Sprint("/api/admin/products/", c.product)
			s.Admin.Data(t, path).Want(t, `{"status":"archived"}`)
			manager.undo(t, offSale)
			s.Admin.Data(t, path).Want(t, `{"status":"active"}`)
		})
	}
}

func (s *shop) wantRecalled(t *testing.T, productID int, before []order, named []string) {
	t.Helper()
	var cash []string
	refunds := 0
	for i, now := range readAll[order](t, s, "orders") {
		was, due := before[i], 0
		switch {
		case was.Payment != "paid" || was.paidFor(productID) == 0:
		case was.Method == "cod":
			cash = append(cash, was.Number)
		default:
			due = min(was.paidFor(productID), was.Total.Minor-was.Refunded.Minor)
			refunds++
		}
		kit.Equal(t, "refund of "+was.Number, now.Refunded.Minor-was.Refunded.Minor, due)
	}
	kit.Equal(t, "orders that cannot be refunded", fmt.Sprint(named), fmt.Sprint(cash))
	kit.Equal(t, "there are orders of both kinds", refunds > 5 && len(cash) > 0, true)
}

func (s *shop) soldSince(t *testing.T, day string) map[int]bool {
	t.Helper()
	sold := map[int]bool{}
	for _, o := range readAll[order](t, s, "orders") {
		isSale := o.Status != "pending" && o.Status != "cancelled"
		for _, line := range o.Lines {
			sold[line.VariantID] = sold[line.VariantID] || (isSale && o.CreatedAt.UTC().Format(time.DateOnly) >= day)
		}
	}
	return sold
}

func TestAMarkdownOfWhatHasNotSold(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager, before := s.agent(t, "manager"), s.variants(t)
	since := time.Now().UTC().AddDate(0, 0, -60).Format(time.DateOnly)
	result := manager.batch(t, ofSelect("update_variant", "select sku, price_minor * 80 / 100 as price_minor, price_minor as compare_at_price_minor "+
		"from variants v join products p on p.id = v.product_id where v.active and p.status = 'active' and v.id not in "+
		"(select variant_id from order_lines l join sales s on s.id = l.order_id where day >= '"+since+"')")).OK(t)
	manager.wantShortJob(t)

	sold, after, unsold := s.soldSince(t, since), slices.Clone(before), 0
	for _, p := range readAll[product](t, s, "products") {
		for _, v := range p.Variants {
			if p.Status == "active" && v.Active && !sold[v.ID] {
				want := &after[slices.IndexFunc(after, func(other variant) bool { return other.ID == v.ID })]
				want.CompareAt, want.Price.Minor = want.Price, want.Price.Minor*80/100
				unsold++
			}
		}
	}
	result.Want(t, jsonf(`{"changes":%d}`, unsold))
	s.wantVariants(t, after)

	manager.undo(t, result)
	s.wantVariants(t, before)
}

func TestSEOTextForTwentyProducts(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	manager, before := s.agent(t, "manager"), readAll[product](t, s, "products")
	after := slices.Clone(before)
	var rows []string
	for _, found := range manager.ask(t, "select id, title, description from products where status = 'active' and seo_title is null order by id limit 20").Items() {
		p := &after[slices.IndexFunc(after, func(p product) bool { return p.ID == decode[int](t, found.Get("0")) })]
		p.SEOTitle, p.SEODescription = "Buy the "+found.Get("1").Text(), "Made to last. "+found.Get("2").Text()
		rows = append(rows, fmt.Sprintf(`{"product_id":%d,"seo_title":%q,"seo_description":%q}`, p.ID, p.SEOTitle, p.SEODescription))
	}
	result := manager.batch(t, ofRows("update_product", rows...)).OK(t)
	result.Want(t, `{"changes":20}`)
	manager.wantShortJob(t)
	kit.Encode(t, readAll[product](t, s, "products")).Want(t, kit.Encode(t, after))

	manager.undo(t, result)
	kit.Encode(t, readAll[product](t, s, "products")).Want(t, kit.Encode(t, before))
}

package release

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// The batches that the generator begins and the test finishes.
const (
	stoppedBatch = `{"tool":"weigh","idempotency_key":"weights","rows":[{"id":10,"weight_grams":1},{"id":11,"weight_grams":2},{"id":12,"weight_grams":3}]}`
	heldSelect   = `{"tool":"weigh","select":"select id, 200000 as weight_grams from variants where id in (5, 6) or sku = 'LATE-1'"}`
	partlyAgreed = `{"tool":"weigh","rows":[{"id":7,"weight_grams":300000},{"id":8,"weight_grams":300000},{"id":9,"weight_grams":300000}]}`
)

// A plan of so many rows is stored zipped, and so are the effects of its approval.
const coupons, couponsMade = 1000, 5

func zippedBatch() string {
	rows := make([]string, coupons)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"code":"C%d"}`, i+1)
	}
	return `{"tool":"coupon","idempotency_key":"coupons","rows":[` + strings.Join(rows, ",") + `]}`
}

// storedBatches has the key that sent the batches, and two of their approvals.
type storedBatches struct {
	Key            string `json:"key"`
	SelectApproval string `json:"select_approval"`
	ZippedApproval string `json:"zipped_approval"`
}

func wantStoredBatches(t *testing.T, tr *trail, store *kit.Store, stored storedBatches) {
	t.Helper()
	finish := func(what, batch string, writes int, words ...string) {
		t.Helper()
		before := store.Writes()
		tr.as(stored.Key).call(t, "batch", batch).Want(t, 0, words...)
		kit.Equal(t, "writes of "+what, store.Writes()-before, writes)
	}
	finish("the stopped batch", stoppedBatch, 2, `"changes":3`)

	kit.Contains(t, tr.do(t, "approvals", "show", stored.ZippedApproval), `Create the discount "C1"`)
	finish("the zipped batch", zippedBatch(), coupons-couponsMade, fmt.Sprintf(`"changes":%d`, coupons))

	finish("the batch with a row left out", partlyAgreed, 2, "left out 1: row 2")

	// The select would now give a third row, which its approver has not seen.
	store.Admin.Do(t, http.MethodPost, "/api/admin/products", `{"title":"Late","variants":[{"sku":"LATE-1","price_minor":100}]}`, asJSON).
		Want(t, http.StatusCreated)
	tr.do(t, "approvals", "approve", stored.SelectApproval)
	finish("the held select", heldSelect, 2, `"changes":2`)
}

package sandbox_test

import (
	"sync"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

const racers = 12

// race posts the same request many times at once, spread over clients, and
// counts the answers by status.
func race(t *testing.T, clients []api, path string, body any) map[int]int {
	var mu sync.Mutex
	var wg sync.WaitGroup
	statuses := map[int]int{}
	for i := range racers {
		wg.Go(func() {
			r, err := clients[i%len(clients)].send("POST", path, body)
			if err != nil {
				t.Error(err)
			}
			mu.Lock()
			defer mu.Unlock()
			statuses[r.status]++
		})
	}
	wg.Wait()
	return statuses
}

func TestRacingWrites(t *testing.T) {
	for name, c := range map[string]struct {
		path          string
		body          any
		status, count int // the others must get loser
		loser         int
		record        string
		want          obj
	}{
		"refunds": {
			"orders/6/refund", obj{"amount_minor": 6000}, 200, 3, 400,
			"orders/6", obj{"refunded.amount_minor": 18000, "refunds.3": absent{}},
		},
		"parcels": {
			"create-fulfillment", obj{"order_id": 3, "lines": []obj{{"order_line_id": 4, "quantity": 1}}}, 201, 3, 409,
			"orders/3", obj{"status": "shipped", "line_items.0.shipped_quantity": 3, "fulfillments.3": absent{}},
		},
		"stock": {
			"variants/3/inventory", obj{"adjust": -1}, 200, 3, 409,
			"products/3", obj{"variants.0.stock_on_hand": 0},
		},
		"cancels": {
			"orders/3/cancel", nil, 200, racers, 409,
			"products/1", obj{"variants.0.stock_on_hand": 503},
		},
		"products": {
			"products", obj{"title": "Twin", "price_minor": 1}, 201, 1, 409,
			"products/101", obj{"slug": "twin"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, a := serve(t, sandbox.Config{})
			statuses := race(t, []api{a}, c.path, c.body)
			equal(t, "winners", statuses[c.status], c.count)
			equal(t, "losers", statuses[c.loser], racers-c.count)
			a.get(c.record).want(200).is(c.want)
		})
	}
}

package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// assumptions checks what this server has inferred of the engine, as far as reads can show it.
func (d doctor) assumptions(ctx context.Context, caller *service.Caller) Report {
	if caller == nil {
		return Report{skipped("assumptions", noCaller)}
	}
	return Report{d.refundsByKey(caller), d.wildcards(ctx), d.gateways(ctx), d.paymentReferences(ctx), d.taxStates(ctx), d.customerTotals(ctx)}
}

// readInto decodes what a catalogued service answers.
func readInto[T any](ctx context.Context, d doctor, name string, input map[string]any) (value T, err error) {
	reply, err := d.client.Call(ctx, store.Builtin().Entry(name).Endpoint, input)
	if err == nil {
		err = json.Unmarshal(reply.Data, &value)
	}
	return value, err
}

func (d doctor) refundsByKey(caller *service.Caller) Check {
	const name = "refunds"
	if caller.Kind != service.KindStoreKey || !caller.Has("orders.refund") {
		return passed(name, "they are not made with one of the store's API keys")
	}
	return Check{name, Warning, "the engine may answer 500 to every refund that is made with one of its API keys",
		"set GOCOMMERCE_ADMIN_TOKEN to the static admin token, or try one small refund first"}
}

func (d doctor) wildcards(ctx context.Context) Check {
	const name = "search"
	type product struct{ Title string }
	some, err := readInto[[]product](ctx, d, "products.list", map[string]any{"limit": 1})
	if err != nil || len(some) == 0 {
		return skipped(name, "no product could be read")
	}
	pattern := "_" + string([]rune(some[0].Title)[1:])
	if found, _ := readInto[[]product](ctx, d, "products.list", map[string]any{"q": pattern, "limit": 1}); len(found) == 0 {
		return Check{name, Warning, "the store does not take _ for any character, so a search with a quote in it finds nothing", "report this with the store's version"}
	}
	return passed(name, "the store takes _ for any character, which lets a search find any style of quotes")
}

func (d doctor) gateways(ctx context.Context) Check {
	const name = "gateways"
	settings, err := readInto[struct {
		Methods []struct {
			Code       string
			Configured bool
			Checks     bool `json:"checks_payments"`
		} `json:"payment_methods"`
	}](ctx, d, "store.settings", nil)
	if err != nil {
		return skipped(name, "the settings could not be read")
	}
	var silent []string
	for _, method := range settings.Methods {
		if method.Configured && !method.Checks && method.Code != "cod" {
			silent = append(silent, method.Code)
		}
	}
	if silent != nil {
		return passed(name, "%s cannot be asked about a payment, so cancelling an order that waits for one needs a person", sentence.List(silent))
	}
	return passed(name, "each can be asked about a payment before its order is cancelled")
}

func (d doctor) paymentReferences(ctx context.Context) Check {
	const name = "payment references"
	type order struct {
		Provider  string `json:"payment_provider"`
		Reference string `json:"payment_reference"`
	}
	pending, err := readInto[[]order](ctx, d, "orders.list", map[string]any{"status": "pending", "limit": 20})
	pending = slices.DeleteFunc(pending, func(o order) bool { return o.Provider == "cod" })
	switch {
	case err != nil || len(pending) == 0:
		return skipped(name, "no order waits for a gateway")
	case !slices.ContainsFunc(pending, func(o order) bool { return o.Reference != "" }):
		return passed(name, "unpaid orders have none, so no gateway is asked, and cancelling one needs a person")
	}
	return passed(name, "an unpaid order has its gateway's")
}

func (d doctor) taxStates(ctx context.Context) Check {
	const name = "tax rates"
	rates, err := readInto[[]struct{ State string }](ctx, d, "tax_rates.list", nil)
	if err != nil {
		return skipped(name, "they could not be read, so a new order's state is only checked to be a code")
	}
	for _, rate := range rates {
		if rate.State != strings.ToUpper(strings.TrimSpace(rate.State)) {
			return Check{name, Warning, fmt.Sprintf("a rate has the state %q, which no address will match", rate.State), "save that rate again in the store"}
		}
	}
	return passed(name, "their states are written as addresses are compared")
}

// customerTotals matters because a customer who is found by name is read again by email.
func (d doctor) customerTotals(ctx context.Context) Check {
	const name = "customer totals"
	type customer struct {
		Email  string
		Orders int
	}
	top, err := readInto[[]customer](ctx, d, "customers.list", map[string]any{"sort": "orders", "order": "desc", "limit": 1})
	if err != nil || len(top) == 0 || top[0].Email == "" {
		return skipped(name, "no customer could be read")
	}
	if again, _ := readInto[[]customer](ctx, d, "customers.list", map[string]any{"q": top[0].Email}); !slices.Contains(again, top[0]) {
		return Check{name, Warning, "a search by email does not count all of a customer's orders", "report this with the store's version"}
	}
	return passed(name, "a search by email counts all of a customer's orders")
}

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
)

// A repricer moves all of a vendor's prices, or fails.
type repricer func(ctx context.Context, v vendor, percent int)

// upOrDown is a round's percentage. Prices go up and down, so that they stay within the limit.
func upOrDown(round int) int { return 1 - round%2*2 }

// always chooses this vendor in every round.
func (v vendor) always(int) vendor { return v }

// smallToWarmUp saves the time of a large plan that would not be counted.
func smallToWarmUp(round int) vendor {
	if round == 0 {
		return small
	}
	return large
}

// repricing measures the seconds that it takes to move the prices of each round's vendor.
func repricing(name string, reprice repricer, choose func(round int) vendor) *contender {
	return &contender{name: name, turn: func(ctx context.Context, round int) float64 {
		started := time.Now()
		reprice(ctx, choose(round), upOrDown(round))
		return time.Since(started).Seconds()
	}}
}

// Its limits are judged for every effect, but are out of reach.
const pricingProfile = `kind: profile
name: pricing
description: Changes prices.
tools: [reprice]
limits:
  - {measure: price_change, max: 50, per: 7d}
  - {measure: changes, max: 1000000000, per: 1h}
`

// planner starts mcpctl on a store, and calls the built-in reprice with an agent key.
func (r *rig) planner(ctx context.Context, b *build, store string, moreFlags ...string) (repricer, process) {
	tool := must(os.ReadFile(filepath.Join(r.builtInTools(ctx, b), "bulk", "reprice.yaml")))
	flags := append(r.home(ctx, b, store, 0, map[string]string{"pricing": pricingProfile, "reprice": string(tool)}), moreFlags...)
	key := b.newKey(ctx, flags, "pricing")
	p := r.serveKeys(ctx, b, flags)
	return func(ctx context.Context, v vendor, percent int) {
		var reply bytes.Buffer
		call := toolCall("reprice", fmt.Sprintf(`{"vendor":%q,"percent":%d}`, v.name(), percent))
		check(send(ctx, http.MethodPost, target{url: p.url, credential: key}, call, &reply))
		var got struct {
			Result struct{ StructuredContent struct{ Changed vendor } }
		}
		if json.Unmarshal(reply.Bytes(), &got) != nil || got.Result.StructuredContent.Changed != v {
			check(fmt.Errorf("the plan did not change %d prices: %.500s", v, &reply))
		}
	}, p
}

// These two are a plan's.
const (
	sideBySide = 8
	pageSize   = 200
)

type variant struct {
	ID        int    `json:"id"`
	ProductID int    `json:"product_id"`
	SKU       string `json:"sku"`
	OnHand    int    `json:"stock_on_hand"`
	Price     struct {
		AmountMinor int `json:"amount_minor"`
	} `json:"price"`
}

// bareLoop sends a plan's requests and does nothing else. It decodes only the list.
func bareLoop(store string) repricer {
	return func(ctx context.Context, v vendor, percent int) {
		variants := listVariants(ctx, store, v)
		if len(variants) != int(v) {
			check(fmt.Errorf("the store lists %d variants of %s", len(variants), v.name()))
		}
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(sideBySide)
		for _, each := range variants {
			group.Go(func() error { return setPrice(ctx, store, each, percent) })
		}
		check(group.Wait())
	}
}

// listVariants starts each page at the last product of the one before, as a plan does to notice a list that shifts.
func listVariants(ctx context.Context, store string, v vendor) (variants []variant) {
	for offset := 0; offset < int(v)/variantsPerProduct; offset += pageSize - 1 {
		url := fmt.Sprintf("%s/api/admin/products?vendor=%s&limit=%d&offset=%d", store, v.name(), pageSize, offset)
		products := list[struct{ Variants []variant }](ctx, url)
		if offset > 0 {
			products = products[1:]
		}
		for _, product := range products {
			variants = append(variants, product.Variants...)
		}
	}
	return variants
}

func setPrice(ctx context.Context, store string, v variant, percent int) error {
	var reply bytes.Buffer
	if err := send(ctx, http.MethodGet, withToken(fmt.Sprint(store, "/api/admin/products/", v.ProductID)), "", &reply); err != nil {
		return err
	}
	body := fmt.Sprintf(`{"price_minor":%.0f}`, math.Round(float64(v.Price.AmountMinor*(100+percent))/100))
	return send(ctx, http.MethodPatch, withToken(fmt.Sprint(store, "/api/admin/variants/", v.ID)), body, &reply)
}

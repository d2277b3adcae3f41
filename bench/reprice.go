package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"

	"golang.org/x/sync/errgroup"
)

// A repricer moves all of a vendor's prices, or fails.
type repricer func(ctx context.Context, v vendor, percent int) error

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
func (r *rig) planner(ctx context.Context, store string) (repricer, process, error) {
	tool, err := os.ReadFile("../tools.d/bulk/reprice.yaml")
	if err != nil {
		return nil, process{}, err
	}
	p, key, err := r.withKey(ctx, store, "pricing", map[string]string{"pricing": pricingProfile, "reprice": string(tool)})
	return func(ctx context.Context, v vendor, percent int) error {
		var reply bytes.Buffer
		call := toolCall("reprice", fmt.Sprintf(`{"vendor":%q,"percent":%d}`, v.name(), percent))
		if err := send(ctx, http.MethodPost, target{url: p.url, credential: key}, call, &reply); err != nil {
			return err
		}
		var got struct {
			Result struct{ StructuredContent struct{ Changed vendor } }
		}
		if json.Unmarshal(reply.Bytes(), &got) != nil || got.Result.StructuredContent.Changed != v {
			return fmt.Errorf("the plan did not change %d prices: %.500s", v, &reply)
		}
		return nil
	}, p, err
}

// These two are a plan's.
const (
	sideBySide = 8
	pageSize   = 200
)

type variant struct {
	ID        int `json:"id"`
	ProductID int `json:"product_id"`
	Price     struct {
		AmountMinor int `json:"amount_minor"`
	} `json:"price"`
}

// bareLoop sends a plan's requests and does nothing else. It decodes only the list.
func bareLoop(store string) repricer {
	return func(ctx context.Context, v vendor, percent int) error {
		variants, err := listVariants(ctx, store, v)
		if err != nil {
			return err
		}
		if len(variants) != int(v) {
			return fmt.Errorf("the store lists %d variants of %s", len(variants), v.name())
		}
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(sideBySide)
		for _, each := range variants {
			group.Go(func() error { return setPrice(ctx, store, each, percent) })
		}
		return group.Wait()
	}
}

func listVariants(ctx context.Context, store string, v vendor) (variants []variant, err error) {
	for offset := 0; offset < int(v)/variantsPerProduct; offset += pageSize {
		var reply bytes.Buffer
		var list struct {
			Data []struct{ Variants []variant }
		}
		url := fmt.Sprintf("%s/api/admin/products?vendor=%s&limit=%d&offset=%d", store, v.name(), pageSize, offset)
		if err := send(ctx, http.MethodGet, withToken(url), "", &reply); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(reply.Bytes(), &list); err != nil {
			return nil, err
		}
		for _, product := range list.Data {
			variants = append(variants, product.Variants...)
		}
	}
	return variants, nil
}

func setPrice(ctx context.Context, store string, v variant, percent int) error {
	var reply bytes.Buffer
	if err := send(ctx, http.MethodGet, withToken(fmt.Sprint(store, "/api/admin/products/", v.ProductID)), "", &reply); err != nil {
		return err
	}
	body := fmt.Sprintf(`{"price_minor":%.0f}`, math.Round(float64(v.Price.AmountMinor*(100+percent))/100))
	return send(ctx, http.MethodPatch, withToken(fmt.Sprint(store, "/api/admin/variants/", v.ID)), body, &reply)
}

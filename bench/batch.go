package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	fewRows, manyRows = 1000, 10_000
	// heldOver makes both sizes need a person.
	heldOver = 500
)

// Its limit on prices is judged for every effect, but is out of reach.
var batchingProfile = fmt.Sprintf(`kind: profile
name: batching
description: Changes many variants.
tools: [batch, update_variant, reprice, undo_change]
limits:
  - {measure: price_change, max: 50, per: 7d, over: approve}
  - {measure: changes, max: %d, per: 1h, over: approve}
`, heldOver)

// batches follows plans of 1,000 and of 10,000 effects through their lives, and kills one.
func (r *rig) batches(ctx context.Context) {
	shop := r.largeShop(ctx)
	variants := firstVariants(ctx, shop)
	update := func(rows int) (tool, fields string) {
		var each []string
		for _, v := range variants[:rows] {
			each = append(each, fmt.Sprintf(`{"sku":%q,"price_minor":%d}`, v.SKU, v.Price.AmountMinor+1))
		}
		return "batch", `"tool":"update_variant","rows":[` + strings.Join(each, ",") + "]"
	}
	r.compareLives(ctx, "a batch of update_variant, each row on another product", shop, batchingProfile, update)
	r.compareLives(ctx, "the same under a mask", shop, batchingProfile+"hide: [email, phone, name, address]\n", update)
	r.compareLives(ctx, "reprice of a vendor", r.shop(ctx, fewRows, manyRows), batchingProfile, func(rows int) (tool, fields string) {
		return "reprice", fmt.Sprintf(`"vendor":%q,"percent":1`, vendor(rows).name())
	})
	r.killBatch(ctx, shop, variants)
}

// largeShop has products to spare, since some are drafts.
func (r *rig) largeShop(ctx context.Context) string {
	cmd := exec.CommandContext(ctx, r.current.binary, "sandbox", "--listen", "127.0.0.1:0", "--data", r.newDir(), "--products", strconv.Itoa(manyRows*6/5))
	cmd.Env = append(os.Environ(), "GOCOMMERCE_ADMIN_TOKEN="+token)
	return r.start(cmd).url
}

// firstVariants returns one of each of the newest products that are on sale.
func firstVariants(ctx context.Context, shop string) (variants []variant) {
	for offset := 0; len(variants) < manyRows; offset += pageSize {
		page := list[struct{ Variants []variant }](ctx, fmt.Sprintf("%s/api/admin/products?status=active&limit=%d&offset=%d", shop, pageSize, offset))
		if len(page) == 0 {
			check(fmt.Errorf("the shop has only %d products on sale", len(variants)))
		}
		for _, product := range page {
			variants = append(variants, product.Variants[0])
		}
	}
	return variants[:manyRows]
}

// A stage is what one part of a plan's life takes. cpu is the server's.
type stage struct {
	name                              string
	seconds, cpu, megabytes, requests float64
}

func (r *rig) compareLives(ctx context.Context, title, shop, profile string, call func(rows int) (tool, fields string)) {
	fmt.Printf("%s; 1,000 rows | 10,000 rows; target about 10x the time or less, and under 200 MB\n", title)
	few := map[string]stage{}
	r.life(ctx, shop, profile, fewRows, call, func(s stage) { few[s.name] = s })
	r.life(ctx, shop, profile, manyRows, call, func(b stage) {
		a := few[b.name]
		fmt.Printf("  %-8s %5.2f | %5.2f s (%4.1fx)   CPU %5.2f | %5.2f s (%4.1fx)   peak %3.0f | %3.0f MB   %.2f | %.2f requests a row\n", a.name,
			a.seconds, b.seconds, b.seconds/a.seconds, a.cpu, b.cpu, b.cpu/a.cpu, a.megabytes, b.megabytes, a.requests, b.requests)
	})
}

// life has one new server do it all. Its undo leaves the shop as it was.
func (r *rig) life(ctx context.Context, shop, profile string, rows int, call func(rows int) (tool, fields string), report func(stage)) {
	defer r.stopFrom(len(r.stops))
	store := r.tally(shop)
	a := r.batcher(ctx, store.url, profile)
	a.process = r.serveKeys(ctx, r.current, a.flags)
	owner := signIn(ctx, shop)
	measure := func(name string, work func()) {
		a.forgetPeak()
		s, cpu := stage{name: name}, a.cpuSeconds()
		asked := store.during(func() { s.seconds = secondsOf(func() { within(name, work) }) })
		s.cpu, s.megabytes, s.requests = a.cpuSeconds()-cpu, a.megabytes("VmHWM"), float64(len(asked))/float64(rows)
		report(s)
	}
	tool, fields := call(rows)
	var approval, row string
	measure("dry run", func() { find(a.call(ctx, tool, fields+`,"dry_run":true`), fmt.Sprintf(`"changes":(%d)\b`, rows)) })
	measure("hold", func() { approval = find(a.call(ctx, tool, fields), `(?i)approval (\d+)`) })
	measure("approve", func() { a.approve(ctx, owner, approval) })
	measure("run", func() { row = find(a.finish(ctx, tool, fields), `"row":(\d+)`) })
	measure("undo", func() { a.undo(ctx, owner, row) })
	measure("crowd", func() { a.crowd(ctx, tool, fields+`,"dry_run":true`, rows) })
}

// crowd sends a dry run four times at once. Each is answered or told to come again.
func (a *batcher) crowd(ctx context.Context, tool, fields string, rows int) {
	var calls errgroup.Group
	answers := make([]string, 4)
	for i := range answers {
		calls.Go(func() error { return attempt(func() { answers[i] = a.call(ctx, tool, fields) }) })
	}
	check(calls.Wait())
	planned := fmt.Sprintf(`"changes":%d\b`, rows)
	for _, answer := range answers {
		find(answer, "("+planned+"|busy with other plans)")
	}
	find(strings.Join(answers, "\n"), "("+planned+")")
}

// find returns what the pattern's group matches in an answer.
func find(answer, pattern string) string {
	match := regexp.MustCompile(pattern).FindStringSubmatch(answer)
	if match == nil {
		check(fmt.Errorf("the answer lacks %s: %.1500s", pattern, answer))
	}
	return match[1]
}

func signIn(ctx context.Context, shop string) string {
	var reply bytes.Buffer
	var got struct{ Data struct{ Token string } }
	check(send(ctx, http.MethodPost, withToken(shop+"/api/admin/auth-with-password"), `{"identity":"owner@example.com","password":"sandbox"}`, &reply))
	check(json.Unmarshal(reply.Bytes(), &got))
	return got.Data.Token
}

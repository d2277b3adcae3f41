package main

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
	_ "modernc.org/sqlite" // reads the copy's file
)

const (
	ordersPerProduct = 10
	atOnce           = 6
	// loadingTime ends the rounds of first loads early, in a large shop.
	loadingTime = 25 * time.Second

	countBoth      = "select (select count(*) from products), (select count(*) from orders)"
	marginByVendor = "select vendor, sum(l.total_minor - l.quantity * v.cost_minor) from order_lines l " +
		"join variants v on v.id = l.variant_id join products p on p.id = v.product_id group by 1 order by 1"
	bestCustomers = "select customer, sum(total_minor) from sales group by 1 order by 2 desc, 1 limit 10"
	oneOrder      = "select number, total_minor from orders where id = 42"
)

// A cost is what one size of shop takes.
type cost struct{ loadSeconds, statementSeconds, megabytes float64 }

// queries measures the copy of a shop, and of one ten times its size.
func (r *rig) queries(ctx context.Context) {
	tenth, whole := r.queryShop(ctx, r.products/10), r.queryShop(ctx, r.products)
	fmt.Printf("ten times the shop: %.1fx the time to load, %.1fx that of margin by vendor, %.1fx the disk; target about 10x or less\n",
		whole.loadSeconds/tenth.loadSeconds, whole.statementSeconds/tenth.statementSeconds, whole.megabytes/tenth.megabytes)
}

func (r *rig) queryShop(ctx context.Context, products int) (c cost) {
	defer r.stopFrom(len(r.stops))
	cmd := exec.CommandContext(ctx, r.current.binary, "sandbox", "--listen", "127.0.0.1:0", "--data", r.newDir(),
		"--products", strconv.Itoa(products), "--orders", strconv.Itoa(products*ordersPerProduct))
	cmd.Env = append(os.Environ(), "GOCOMMERCE_ADMIN_TOKEN="+token)
	var store *tally
	seeding := secondsOf(func() { store = r.tally(r.start(cmd).url) })
	fmt.Printf("%d products and %d orders, seeded in %.1f s\n", products, products*ordersPerProduct, seeding)

	a, loadSeconds := r.firstLoads(ctx, store, products)
	c = cost{loadSeconds: loadSeconds, megabytes: a.diskMegabytes()}
	c.statementSeconds = r.freshQuery(ctx, a, store, "margin by vendor", marginByVendor)
	r.freshQuery(ctx, a, store, "the best customers", bestCustomers)
	r.freshQuery(ctx, a, store, "one order, which shows the fixed cost", oneOrder)

	before := a.megabytes("VmHWM")
	var group errgroup.Group
	for key := range atOnce {
		group.Go(func() error {
			_, first := a.ask(ctx, key, marginByVendor)
			_, second := a.ask(ctx, key, bestCustomers)
			return errors.Join(first, second)
		})
	}
	check(group.Wait())
	fmt.Printf("  peak memory %.0f MB with %d at once, and %.0f MB before; target under 200\n", a.megabytes("VmHWM"), atOnce, before)
	fmt.Printf("  the copy takes %.1f MB of disk\n", c.megabytes)
	return c
}

func secondsOf(work func()) float64 {
	started := time.Now()
	work()
	return time.Since(started).Seconds()
}

// firstLoads starts a server for each round, and returns the last.
func (r *rig) firstLoads(ctx context.Context, store *tally, products int) (a asker, seconds float64) {
	var ours, bare []float64
	var pages []*url.URL
	servers, started := len(r.stops), time.Now()
	for round := 0; round < r.roundsOr(3) && (r.rounds > 0 || round == 0 || time.Since(started) < loadingTime); round++ {
		r.stopFrom(servers)
		a = r.asker(ctx, store.url, atOnce)
		var rows string
		pages = store.during(func() { ours = append(ours, secondsOf(func() { rows = must(a.ask(ctx, 0, countBoth)) })) })
		var counts [1][2]int
		if json.Unmarshal([]byte(rows), &counts) != nil || counts[0][0] < products || counts[0][1] < products*ordersPerProduct {
			check(fmt.Errorf("the copy has too few products or orders: %s", rows))
		}
		bare = append(bare, secondsOf(func() { check(fetchAll(ctx, store.url, pages)) }))
	}
	fmt.Printf("  first load %s; a bare loop of its %d requests %s\n", spread(ours, "%.2f", " s"), len(pages), spread(bare, "%.2f", " s"))
	printRatio(ratios(bare, ours), "the rate of the bare loop; target 0.7x or more")
	return a, median(ours)
}

// fetchAll decodes nothing. It has one loop for each list, since the server too reads them side by side.
func fetchAll(ctx context.Context, store string, pages []*url.URL) error {
	byPath := map[string][]*url.URL{}
	for _, page := range pages {
		byPath[page.Path] = append(byPath[page.Path], page)
	}
	// The store refuses this one to the admin token.
	delete(byPath, "/api/admin/me")
	var group errgroup.Group
	for _, list := range byPath {
		group.Go(func() error {
			var reply bytes.Buffer
			for _, page := range list {
				if err := send(ctx, http.MethodGet, withToken(store+page.RequestURI()), "", &reply); err != nil {
					return fmt.Errorf("%s: %w", page, err)
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// freshQuery returns the seconds of a call. Its rows must be those of the file.
func (r *rig) freshQuery(ctx context.Context, a asker, store *tally, name, statement string) float64 {
	file := must(sql.Open("sqlite", "file:"+a.copyFile()+"?mode=ro"))
	defer func() { check(file.Close()) }()
	var answered string
	var counts []float64
	var most []*url.URL
	served := &contender{name: name, turn: func(ctx context.Context, _ int) (seconds float64) {
		asked := store.during(func() { seconds = secondsOf(func() { answered = must(a.ask(ctx, 0, statement)) }) })
		if counts = append(counts, float64(len(asked))); len(asked) > len(most) {
			most = asked
		}
		return seconds
	}}
	straight := &contender{name: name, turn: func(ctx context.Context, _ int) float64 {
		return secondsOf(func() {
			if rows := pairsOf(ctx, file, statement); rows != answered {
				check(fmt.Errorf("the file has %.300s, but the server said %.300s", rows, answered))
			}
		})
	}}
	interleave(ctx, r.roundsOr(7), []*contender{served, straight})
	fmt.Printf("  %s: %.1f ms, and %.1f ms on the file; %.0f requests to the store; target 5 or fewer (the most were %v)\n",
		name, median(served.figures)*1000, median(straight.figures)*1000, median(counts), most)
	printRatio(ratios(served.figures, straight.figures), "the time on the file; target 1.3x or less")
	return median(served.figures)
}

// pairsOf returns, as JSON, rows of two columns.
func pairsOf(ctx context.Context, file *sql.DB, statement string) string {
	rows := must(file.QueryContext(ctx, statement))
	defer func() { check(errors.Join(rows.Err(), rows.Close())) }()
	pairs := [][2]any{}
	for rows.Next() {
		var pair [2]any
		check(rows.Scan(&pair[0], &pair[1]))
		pairs = append(pairs, pair)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	check(encoder.Encode(pairs))
	return string(bytes.TrimSpace(text.Bytes()))
}

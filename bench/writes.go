package main

import (
	"context"
	"fmt"
	"time"
)

// allWrites names the writeParts together.
const allWrites = "writes"

// writeParts measure the write path, side by side with the earlier build.
var writeParts = []part{
	{"trips", (*rig).trips},
	{"postgres-writes", (*rig).postgresWrites},
	{"postgres-plan", (*rig).postgresPlan},
	{"sqlite-writes", (*rig).sqliteWrites},
	{"sandbox-plan", (*rig).sandboxPlan},
}

const (
	// These keep the writeParts to a few minutes in all.
	fewRounds, slowRounds = 5, 3
	// distance is a round trip to a database in another zone.
	distance = 2 * time.Millisecond
)

// postgresWrites refunds under a profile, with the database near and far.
func (r *rig) postgresWrites(ctx context.Context) {
	var proxies []*tcpProxy
	r.compare(ctx, fewRounds, func(b *build) column {
		farURL, wire := r.proxiedDatabase(ctx, distance)
		proxies = append(proxies, wire)
		nearServer := r.profiled(ctx, b, "--db", r.newDatabase(ctx))
		farServer := r.profiled(ctx, b, "--db", farURL)
		near := r.calling("writes, over loopback", nearServer.refunding, writing)
		far := r.calling(fmt.Sprintf("writes, with %s added", distance), farServer.refunding, writing)
		return column{
			contenders: []*contender{near, far},
			lines:      []line{near.line("%.0f", "/s"), far.line("%.1f", "/s")},
		}
	})
	for i, b := range r.builds() {
		fmt.Printf("the proxy truly added %s for %s\n", proxies[i].meanDelay().Round(10*time.Microsecond), b.name)
	}
}

// postgresPlan times the same plan on the sandbox, with the trail in each database.
func (r *rig) postgresPlan(ctx context.Context) {
	shop := r.shop(ctx, small, large)
	r.compare(ctx, slowRounds, func(b *build) column {
		onPostgres, _ := r.planner(ctx, b, shop, "--db", r.newDatabase(ctx))
		onSQLite, _ := r.planner(ctx, b, shop)
		postgres := repricing("plan of 1,000 on PostgreSQL", onPostgres, smallToWarmUp)
		sqlite := repricing("plan of 1,000 on SQLite", onSQLite, smallToWarmUp)
		return pair(postgres, sqlite, "%.2f", " s", ratioLine("time on PostgreSQL / on SQLite", postgres, sqlite))
	})
}

// sqliteWrites races refunds under a profile against the same build's plain reads.
func (r *rig) sqliteWrites(ctx context.Context) {
	r.compare(ctx, fewRounds, func(b *build) column {
		plain, keyed := r.ours(ctx, b, 0), r.profiled(ctx, b)
		reads := r.calling("get_order", withToken(plain.url), reading("get_order"))
		writes := r.calling("refund_order under a profile", keyed.refunding, writing)
		return pair(reads, writes, "%.0f", "/s", ratioLine("writes / reads", writes, reads))
	})
}

// sandboxPlan races a plan against a bare loop of its requests.
func (r *rig) sandboxPlan(ctx context.Context) {
	shop := r.shop(ctx, large)
	bare := repricing("bare loop of 1,000", bareLoop(shop), large.always)
	r.compare(ctx, slowRounds, func(b *build) column {
		reprice, _ := r.planner(ctx, b, shop)
		plan := repricing("plan of 1,000", reprice, large.always)
		return pair(bare, plan, "%.2f", " s", ratioLine("the plan's rate / the bare loop's", bare, plan))
	})
	r.checkSameRequests(ctx, shop)
}

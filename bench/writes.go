package main

import (
	"context"
	"errors"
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
func (r *rig) postgresWrites(ctx context.Context) error {
	var proxies []*tcpProxy
	err := r.compare(ctx, fewRounds, func(b *build) (column, error) {
		nearURL, err := r.newDatabase(ctx)
		if err != nil {
			return column{}, err
		}
		farURL, wire, err := r.proxiedDatabase(ctx, distance)
		if err != nil {
			return column{}, err
		}
		proxies = append(proxies, wire)
		nearServer, nearErr := r.profiled(ctx, b, "--db", nearURL)
		farServer, farErr := r.profiled(ctx, b, "--db", farURL)
		near := r.calling("writes, over loopback", nearServer.refunding, writing)
		far := r.calling(fmt.Sprintf("writes, with %s added", distance), farServer.refunding, writing)
		return column{
			contenders: []*contender{near, far},
			lines:      []line{near.line("%.0f", "/s"), far.line("%.1f", "/s")},
		}, errors.Join(nearErr, farErr)
	})
	if err != nil {
		return err
	}
	for i, b := range r.builds() {
		fmt.Printf("the proxy truly added %s for %s\n", proxies[i].meanDelay().Round(10*time.Microsecond), b.name)
	}
	return nil
}

// postgresPlan times the same plan on the sandbox, with the trail in each database.
func (r *rig) postgresPlan(ctx context.Context) error {
	shop, err := r.shop(ctx, small, large)
	if err != nil {
		return err
	}
	return r.compare(ctx, slowRounds, func(b *build) (column, error) {
		database, err := r.newDatabase(ctx)
		if err != nil {
			return column{}, err
		}
		onPostgres, _, postgresErr := r.planner(ctx, b, shop, "--db", database)
		onSQLite, _, sqliteErr := r.planner(ctx, b, shop)
		postgres := repricing("plan of 1,000 on PostgreSQL", onPostgres, smallToWarmUp)
		sqlite := repricing("plan of 1,000 on SQLite", onSQLite, smallToWarmUp)
		return column{
			contenders: []*contender{postgres, sqlite},
			lines: []line{
				postgres.line("%.2f", " s"),
				sqlite.line("%.2f", " s"),
				ratioLine("time on PostgreSQL / on SQLite", postgres, sqlite),
			},
		}, errors.Join(postgresErr, sqliteErr)
	})
}

// sqliteWrites races refunds under a profile against the same build's plain reads.
func (r *rig) sqliteWrites(ctx context.Context) error {
	return r.compare(ctx, fewRounds, func(b *build) (column, error) {
		plain, plainErr := r.ours(ctx, b, 0)
		keyed, keyedErr := r.profiled(ctx, b)
		reads := r.calling("get_order", withToken(plain.url), reading("get_order"))
		writes := r.calling("refund_order under a profile", keyed.refunding, writing)
		return column{
			contenders: []*contender{reads, writes},
			lines: []line{
				reads.line("%.0f", "/s"),
				writes.line("%.0f", "/s"),
				ratioLine("writes / reads", writes, reads),
			},
		}, errors.Join(plainErr, keyedErr)
	})
}

// sandboxPlan races a plan against a bare loop of its requests.
func (r *rig) sandboxPlan(ctx context.Context) error {
	shop, err := r.shop(ctx, large)
	if err != nil {
		return err
	}
	bare := repricing("bare loop of 1,000", bareLoop(shop), large.always)
	err = r.compare(ctx, slowRounds, func(b *build) (column, error) {
		reprice, _, err := r.planner(ctx, b, shop)
		plan := repricing("plan of 1,000", reprice, large.always)
		return column{
			contenders: []*contender{bare, plan},
			lines: []line{
				bare.line("%.2f", " s"),
				plan.line("%.2f", " s"),
				ratioLine("the plan's rate / the bare loop's", bare, plan),
			},
		}, err
	})
	if err != nil {
		return err
	}
	p, free := r.parrot(shop)
	return r.checkSameRequests(ctx, p, free)
}

package main

import (
	"bytes"
	"context"
	"net/http"
)

const writesInARound = 20

// trips counts the round trips to PostgreSQL, in a proxy that each server has to itself.
func (r *rig) trips(ctx context.Context) {
	r.compare(ctx, fewRounds, func(b *build) column { return r.tripsOfAWrite(ctx, b) })
	shop := r.shop(ctx, small, large)
	// One round is already the mean of 1,000 effects.
	r.compare(ctx, 1, func(b *build) column { return r.tripsOfAnEffect(ctx, b, shop) })
}

func (r *rig) tripsOfAWrite(ctx context.Context, b *build) column {
	database, counter := r.proxiedDatabase(ctx, 0)
	server := r.profiled(ctx, b, "--db", database)
	replies := checker{order: order}
	refund := func() error {
		var reply bytes.Buffer
		check(send(ctx, http.MethodPost, server.refunding, writing(0, 0), &reply))
		return replies.check(reply.Bytes())
	}
	c := &contender{name: "trips for one write alone", turn: func(context.Context, int) float64 {
		var total float64
		for range writesInARound {
			total += must(counter.tripsOf(refund))
		}
		return total / writesInARound
	}}
	return column{[]*contender{c}, []line{c.line("%.1f", "")}}
}

func (r *rig) tripsOfAnEffect(ctx context.Context, b *build, shop string) column {
	database, counter := r.proxiedDatabase(ctx, 0)
	plan, _ := r.planner(ctx, b, shop, "--db", database)
	c := &contender{name: "trips for one effect of 1,000", turn: func(ctx context.Context, round int) float64 {
		v := smallToWarmUp(round)
		return must(counter.tripsOf(func() error {
			plan(ctx, v, upOrDown(round))
			return nil
		})) / float64(v)
	}}
	return column{[]*contender{c}, []line{c.line("%.2f", "")}}
}

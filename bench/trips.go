package main

import (
	"bytes"
	"context"
	"net/http"
)

const writesInARound = 20

// trips counts the round trips to PostgreSQL, in a proxy that each server has to itself.
func (r *rig) trips(ctx context.Context) error {
	if err := r.compare(ctx, fewRounds, func(b *build) (column, error) { return r.tripsOfAWrite(ctx, b) }); err != nil {
		return err
	}
	shop, err := r.shop(ctx, small, large)
	if err != nil {
		return err
	}
	// One round is already the mean of 1,000 effects.
	return r.compare(ctx, 1, func(b *build) (column, error) { return r.tripsOfAnEffect(ctx, b, shop) })
}

func (r *rig) tripsOfAWrite(ctx context.Context, b *build) (column, error) {
	database, counter, err := r.proxiedDatabase(ctx, 0)
	if err != nil {
		return column{}, err
	}
	server, err := r.profiled(ctx, b, "--db", database)
	replies := checker{order: order}
	refund := func() error {
		var reply bytes.Buffer
		if err := send(ctx, http.MethodPost, server.refunding, writing(0, 0), &reply); err != nil {
			return err
		}
		return replies.check(reply.Bytes())
	}
	c := &contender{name: "trips for one write alone", turn: func(context.Context, int) (float64, error) {
		var total float64
		for range writesInARound {
			trips, err := counter.tripsOf(refund)
			if err != nil {
				return 0, err
			}
			total += trips
		}
		return total / writesInARound, nil
	}}
	return column{[]*contender{c}, []line{c.line("%.1f", "")}}, err
}

func (r *rig) tripsOfAnEffect(ctx context.Context, b *build, shop string) (column, error) {
	database, counter, err := r.proxiedDatabase(ctx, 0)
	if err != nil {
		return column{}, err
	}
	plan, _, err := r.planner(ctx, b, shop, "--db", database)
	c := &contender{name: "trips for one effect of 1,000", turn: func(ctx context.Context, round int) (float64, error) {
		v := smallToWarmUp(round)
		trips, err := counter.tripsOf(func() error { return plan(ctx, v, upOrDown(round)) })
		return trips / float64(v), err
	}}
	return column{[]*contender{c}, []line{c.line("%.2f", "")}}, err
}

package main

import (
	"context"
	"fmt"
)

// replicas races two servers on one PostgreSQL database against one of them alone.
func (r *rig) replicas(ctx context.Context) error {
	if r.postgres == "" {
		fmt.Println("replicas were not measured: give POSTGRES= the URL of an empty database")
		return nil
	}
	first, err := r.profiled(ctx, "--db", r.postgres)
	if err != nil {
		return err
	}
	second, err := r.serveKeys(ctx, first.flags)
	if err != nil {
		return err
	}
	read := reading("get_order_shaped")
	all := []*contender{
		{name: "masked reads, two replicas", target: first.masking, replicas: []string{second.url}, mix: read},
		{name: "masked reads, one replica", target: first.masking, mix: read},
		{name: "refunds, two replicas", target: first.refunding, replicas: []string{second.url}, mix: writing},
		{name: "refunds, one replica", target: first.refunding, mix: writing},
	}
	if err := r.interleave(ctx, all); err != nil {
		return err
	}
	report(all, [2]*contender{all[0], all[1]}, [2]*contender{all[2], all[3]})
	return nil
}

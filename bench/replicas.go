package main

import "context"

// replicas races two servers on one PostgreSQL database against one of them alone.
func (r *rig) replicas(ctx context.Context) {
	first := r.profiled(ctx, r.current, "--db", r.newDatabase(ctx))
	second := r.serveKeys(ctx, r.current, first.flags)
	read := reading("get_order_shaped")
	all := []*contender{
		r.calling("masked reads, two replicas", first.masking, read, second.url),
		r.calling("masked reads, one replica", first.masking, read),
		r.calling("refunds, two replicas", first.refunding, writing, second.url),
		r.calling("refunds, one replica", first.refunding, writing),
	}
	r.race(ctx, all, [2]*contender{all[0], all[1]}, [2]*contender{all[2], all[3]})
}

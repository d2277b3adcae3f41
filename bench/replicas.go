package main

import "context"

// replicas races two servers on one PostgreSQL database against one of them alone.
func (r *rig) replicas(ctx context.Context) error {
	database, err := r.newDatabase(ctx)
	if err != nil {
		return err
	}
	first, err := r.profiled(ctx, r.current, "--db", database)
	if err != nil {
		return err
	}
	second, err := r.serveKeys(ctx, r.current, first.flags)
	if err != nil {
		return err
	}
	read := reading("get_order_shaped")
	all := []*contender{
		r.calling("masked reads, two replicas", first.masking, read, second.url),
		r.calling("masked reads, one replica", first.masking, read),
		r.calling("refunds, two replicas", first.refunding, writing, second.url),
		r.calling("refunds, one replica", first.refunding, writing),
	}
	if err := interleave(ctx, r.roundsOr(usualRounds), all); err != nil {
		return err
	}
	report(all, [2]*contender{all[0], all[1]}, [2]*contender{all[2], all[3]})
	return nil
}

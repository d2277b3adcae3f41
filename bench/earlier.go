package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
)

// earlier races this build against another one, each with its own built-in tools.
func (r *rig) earlier(ctx context.Context) error {
	if r.earlierBuild == "" {
		fmt.Println("no earlier build was measured: give EARLIER= the path of its mcpctl")
		return nil
	}
	now, nowErr := r.serveBuiltIn(ctx, r.mcpctl)
	then, thenErr := r.serveBuiltIn(ctx, r.earlierBuild)
	if err := errors.Join(nowErr, thenErr); err != nil {
		return err
	}
	all := []*contender{
		{name: "get_order", target: withToken(now.url), mix: reading("get_order")},
		{name: "get_order, earlier build", target: withToken(then.url), mix: reading("get_order")},
		{name: "refund_order", target: withToken(now.url), mix: writing},
		{name: "refund_order, earlier build", target: withToken(then.url), mix: writing},
	}
	if err := r.interleave(ctx, all); err != nil {
		return err
	}
	report(all, [2]*contender{all[0], all[1]}, [2]*contender{all[2], all[3]})
	return nil
}

func (r *rig) serveBuiltIn(ctx context.Context, binary string) (process, error) {
	data := filepath.Join(r.dir, strconv.Itoa(len(r.started)))
	return r.start(serve(ctx, binary, []string{"--store", r.backend, "--tools", "builtin", "--data", data}))
}

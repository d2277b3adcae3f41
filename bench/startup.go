package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// startUp times validate on the built-in files, and from exec to the answer of a first tool call over stdio.
func (r *rig) startUp(ctx context.Context) {
	r.compare(ctx, usualRounds, func(b *build) column {
		onStore, onSandbox := r.newDir(), r.newDir()
		var c column
		for _, one := range []*contender{
			timed("validate", b.validate),
			timed("first stdio answer, --store", func(ctx context.Context) time.Duration {
				return b.firstAnswer(ctx, "--data", onStore, "--store", r.backend)
			}),
			timed("first stdio answer, --sandbox", func(ctx context.Context) time.Duration {
				return b.firstAnswer(ctx, "--data", onSandbox, "--sandbox")
			}),
		} {
			c.contenders, c.lines = append(c.contenders, one), append(c.lines, one.line("%.0f", " ms"))
		}
		return c
	})
}

func timed(name string, run func(context.Context) time.Duration) *contender {
	return &contender{name: name, turn: func(ctx context.Context, _ int) float64 { return run(ctx).Seconds() * 1000 }}
}

func (b *build) validate(ctx context.Context) time.Duration {
	started := time.Now()
	must(output(ctx, b.binary, "validate", "builtin"))
	return time.Since(started)
}

func (b *build) firstAnswer(ctx context.Context, flags ...string) time.Duration {
	cmd := exec.CommandContext(ctx, b.binary, append([]string{"stdio", "--tools", "builtin"}, flags...)...)
	cmd.Env = append(cmd.Environ(), "GOCOMMERCE_ADMIN_TOKEN="+token)
	cmd.Stdin = strings.NewReader(reading("get_order")(0, 0) + "\n")
	out := must(cmd.StdoutPipe())
	started := time.Now()
	check(cmd.Start())
	line, err := bufio.NewReader(out).ReadString('\n')
	took := time.Since(started)
	if !strings.Contains(line, `"number":"GC-000042"`) {
		err = errors.Join(err, fmt.Errorf("the answer is not the order: %.300s", line))
	}
	check(errors.Join(err, cmd.Wait()))
	return took
}

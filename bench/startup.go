package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// startUp times from exec to the answer of a first tool call over stdio.
func (r *rig) startUp(ctx context.Context) {
	for _, store := range [][]string{{"--store", r.backend}, {"--sandbox"}} {
		var took []time.Duration
		for range 4*r.roundsOr(usualRounds) + 1 {
			took = append(took, r.firstAnswer(ctx, store).Round(time.Millisecond))
		}
		fmt.Printf("start to first stdio answer, %s: %s (slowest %s; the first, which makes the files, %s)\n",
			store[0], median(took[1:]), slices.Max(took[1:]), took[0])
	}
}

func (r *rig) firstAnswer(ctx context.Context, store []string) time.Duration {
	cmd := exec.CommandContext(ctx, r.current.binary, append([]string{"stdio", "--tools", "builtin", "--data", filepath.Join(r.dir, "stdio")}, store...)...)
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

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
)

// A rig owns the processes and files of a run.
type rig struct {
	options
	dir, backend string
	current      *build
	// builds has the earlier build, if there is one, and then the current one.
	builds   func() []*build
	postgres *pgtest.Server
	// stops end what has been started, in reverse order.
	stops []func()
}

type process struct {
	url string
	pid int
}

func (r *rig) close() {
	r.stopFrom(0)
	if r.postgres != nil {
		r.postgres.Remove()
	}
	check(os.RemoveAll(r.dir))
}

// runPart stops the part's servers afterwards, so that they take nothing from the next.
func (r *rig) runPart(ctx context.Context, p part) error {
	defer r.stopFrom(len(r.stops))
	return attempt(func() { p.run(r, ctx) })
}

func (r *rig) stopFrom(first int) {
	for _, stop := range slices.Backward(r.stops[first:]) {
		stop()
	}
	r.stops = r.stops[:first]
}

func (r *rig) newDir() string { return must(os.MkdirTemp(r.dir, "")) }

// newDatabase returns the URL of an empty PostgreSQL database, which syncs its commits as SQLite does.
func (r *rig) newDatabase(ctx context.Context) string {
	if r.postgres == nil {
		r.postgres = must(pgtest.StartDurable())
	}
	return must(r.postgres.CreateDatabase(ctx))
}

func (r *rig) rival(ctx context.Context, role string) process {
	return r.start(exec.CommandContext(ctx, must(os.Executable()), "-serve", role, "-backend", r.backend))
}

// ours serves a home of at least total tools, with no limit on the admin token.
func (r *rig) ours(ctx context.Context, b *build, total int) process {
	return r.start(b.serve(ctx, slices.Concat(r.home(ctx, b, r.backend, total, nil), b.noLimits(ctx))))
}

// home writes the built-in tools, a shaped copy of get_order, further copies
// up to total, and the extra files. It returns the flags that lead mcpctl there.
func (r *rig) home(ctx context.Context, b *build, store string, total int, extra map[string]string) (flags []string) {
	texts := map[string]string{}
	for _, file := range must(filepath.Glob(filepath.Join(r.builtInTools(ctx, b), "*.yaml"))) {
		texts[strings.TrimSuffix(filepath.Base(file), ".yaml")] = string(must(os.ReadFile(file)))
	}
	// The order has no channel, so all of it is decoded, copied and written out again.
	texts["get_order_shaped"] = strings.Replace(texts["get_order"], "name: get_order", "result: omit(data, \"channel\")\nname: get_order_shaped", 1)
	for len(texts) < total {
		name := fmt.Sprint("list_", len(texts))
		texts[name] = strings.Replace(texts["list_orders"], "name: list_orders", "name: "+name, 1)
	}
	maps.Copy(texts, extra)
	tools := r.newDir()
	for name, text := range texts {
		check(os.WriteFile(filepath.Join(tools, name+".yaml"), []byte(text), 0o600))
	}
	return []string{"--store", store, "--tools", tools, "--data", r.newDir()}
}

var address = regexp.MustCompile(`http://\S+`)

// start waits for the line that gives the server's address.
func (r *rig) start(cmd *exec.Cmd) process {
	// Many servers share one store here, and a command must not take one for its own.
	cmd.Env = append(cmd.Environ(), "XDG_DATA_HOME="+r.dir)
	out := must(cmd.StdoutPipe())
	check(cmd.Start())
	r.stops = append(r.stops, func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait() // the rivals die of the signal
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	url := address.FindString(line)
	if url == "" {
		check(errors.Join(fmt.Errorf("%s did not start", cmd), err))
	}
	go io.Copy(io.Discard, out) //nolint:errcheck // only keeps the pipe from filling
	return process{url, cmd.Process.Pid}
}

// megabytes reads VmRSS or VmHWM, on Linux.
func (p process) megabytes(field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.pid))
	m := regexp.MustCompile(field + `:\s+(\d+) kB`).FindSubmatch(status)
	if m == nil {
		check(errors.Join(errors.New("memory cannot be read here"), err))
	}
	return must(strconv.ParseFloat(string(m[1]), 64)) * 1024 / 1e6
}

// forgetPeak makes VmHWM start again from what the process holds now.
func (p process) forgetPeak() {
	check(os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", p.pid), []byte("5"), 0o600))
}

// cpuSeconds is what the process has used so far, on Linux.
func (p process) cpuSeconds() float64 {
	const user, system, ticksASecond = 11, 12, 100
	_, afterName, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.pid)))), ") ")
	fields := strings.Fields(afterName)
	return float64(must(strconv.Atoi(fields[user]))+must(strconv.Atoi(fields[system]))) / ticksASecond
}

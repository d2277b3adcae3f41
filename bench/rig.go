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
	"sync"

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

func newRig(ctx context.Context, opts options) (r *rig, err error) {
	r = &rig{options: opts}
	if r.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return nil, err
	}
	if r.current, err = r.currentBuild(ctx); err != nil {
		return nil, errors.Join(err, r.close())
	}
	r.builds = sync.OnceValue(func() []*build { return r.bothBuilds(ctx) })
	p, err := r.rival(ctx, "backend")
	if err != nil {
		return nil, errors.Join(err, r.close())
	}
	r.backend = strings.TrimSuffix(p.url, "/mcp")
	return r, nil
}

func (r *rig) close() error {
	r.stopFrom(0)
	if r.postgres != nil {
		r.postgres.Remove()
	}
	return os.RemoveAll(r.dir)
}

// runPart stops the part's servers afterwards, so that they take nothing from the next.
func (r *rig) runPart(ctx context.Context, p part) error {
	defer r.stopFrom(len(r.stops))
	return p.run(r, ctx)
}

func (r *rig) stopFrom(first int) {
	for _, stop := range slices.Backward(r.stops[first:]) {
		stop()
	}
	r.stops = r.stops[:first]
}

func (r *rig) newDir() (string, error) { return os.MkdirTemp(r.dir, "") }

// newDatabase returns the URL of an empty PostgreSQL database, which syncs its commits as SQLite does.
func (r *rig) newDatabase(ctx context.Context) (url string, err error) {
	if r.postgres == nil {
		if r.postgres, err = pgtest.StartDurable(); err != nil {
			return "", err
		}
	}
	return r.postgres.CreateDatabase(ctx)
}

func (r *rig) rival(ctx context.Context, role string) (process, error) {
	self, err := os.Executable()
	if err != nil {
		return process{}, err
	}
	return r.start(exec.CommandContext(ctx, self, "-serve", role, "-backend", r.backend))
}

// ours serves a home of at least total tools, with no limit on the admin token.
func (r *rig) ours(ctx context.Context, b *build, total int) (process, error) {
	flags, err := r.home(ctx, b, r.backend, total, nil)
	if err != nil {
		return process{}, err
	}
	return r.start(b.serve(ctx, slices.Concat(flags, b.noLimits(ctx))))
}

// home writes the built-in tools, a shaped copy of get_order, further copies
// up to total, and the extra files. It returns the flags that lead mcpctl there.
func (r *rig) home(ctx context.Context, b *build, store string, total int, extra map[string]string) (flags []string, err error) {
	dir, dirErr := r.newDir()
	builtIn, builtInErr := r.builtInTools(ctx, b)
	if err := errors.Join(dirErr, builtInErr); err != nil {
		return nil, err
	}
	tools := filepath.Join(dir, "tools")
	files, _ := filepath.Glob(filepath.Join(builtIn, "*.yaml"))
	texts := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		texts[strings.TrimSuffix(filepath.Base(file), ".yaml")] = string(text)
	}
	// The order has no channel, so all of it is decoded, copied and written out again.
	texts["get_order_shaped"] = strings.Replace(texts["get_order"], "name: get_order", "result: omit(data, \"channel\")\nname: get_order_shaped", 1)
	for len(texts) < total {
		name := fmt.Sprint("list_", len(texts))
		texts[name] = strings.Replace(texts["list_orders"], "name: list_orders", "name: "+name, 1)
	}
	maps.Copy(texts, extra)
	err = os.MkdirAll(tools, 0o700)
	for name, text := range texts {
		err = errors.Join(err, os.WriteFile(filepath.Join(tools, name+".yaml"), []byte(text), 0o600))
	}
	return []string{"--store", store, "--tools", tools, "--data", dir}, err
}

var address = regexp.MustCompile(`http://\S+`)

// start waits for the line that gives the server's address.
func (r *rig) start(cmd *exec.Cmd) (process, error) {
	// Many servers share one store here, and a command must not take one for its own.
	cmd.Env = append(cmd.Environ(), "XDG_DATA_HOME="+r.dir)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return process{}, err
	}
	r.stops = append(r.stops, func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait() // the rivals die of the signal
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	url := address.FindString(line)
	if url == "" {
		return process{}, errors.Join(fmt.Errorf("%s did not start", cmd), err)
	}
	go io.Copy(io.Discard, out) //nolint:errcheck // only keeps the pipe from filling
	return process{url, cmd.Process.Pid}, nil
}

// megabytes reads VmRSS or VmHWM, on Linux.
func (p process) megabytes(field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.pid))
	m := regexp.MustCompile(field + `:\s+(\d+) kB`).FindSubmatch(status)
	if m == nil {
		return 0, errors.Join(errors.New("memory cannot be read here"), err)
	}
	kB, err := strconv.ParseFloat(string(m[1]), 64)
	return kB * 1024 / 1e6, err
}

package testkit

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// A Home is where mcpctl runs: an empty working folder and a clean environment.
// Processes of one Home share their data folder.
type Home struct {
	// Dir is the working and home folder, and Data the default data folder.
	Dir, Data string
	// Env is the whole environment.
	Env []string
	// Flags go to Serve, Stdio and Trail, to name the store.
	Flags []string
	// Tools is passed as --tools to Serve and Stdio, unless empty.
	Tools string
	// Profile is passed to them as --profile, unless empty.
	Profile string
	// Program runs in place of mcpctl, unless empty.
	Program string
}

// NewHome returns a fresh Home with these Flags.
func NewHome(t testing.TB, flags ...string) *Home {
	dir := t.TempDir()
	data := filepath.Join(dir, "data")
	// The race detector would sleep for a second at every exit.
	env := []string{"HOME=" + dir, "XDG_DATA_HOME=" + data, "GORACE=atexit_sleep_ms=0"}
	return &Home{Dir: dir, Data: data, Env: env, Flags: flags}
}

// Args returns the arguments of a command that runs tools on the Home's store.
func (h *Home) Args(command string, flags ...string) []string {
	args := append([]string{command}, h.Flags...)
	if h.Tools != "" {
		args = append(args, "--tools", h.Tools)
	}
	if h.Profile != "" {
		args = append(args, "--profile", h.Profile)
	}
	return append(args, flags...)
}

// Unrestricted is for a test that is not about limits.
func (h *Home) Unrestricted() *Home {
	h.Profile = "unrestricted"
	return h
}

// Command prepares mcpctl with exactly these arguments.
func (h *Home) Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	program := h.Program
	if program == "" {
		program = Binary(t)
	}
	// The test's context ends before its cleanups, which stop a process gently.
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), program, args...)
	cmd.Dir, cmd.Env = h.Dir, h.Env
	return cmd
}

// An Exit is how a process ended. Stdout is what had not been read by then.
type Exit struct {
	Code           int
	Stdout, Stderr string
}

// Want fails the test unless the code is this one and the output has every part.
func (e Exit) Want(t testing.TB, code int, parts ...string) {
	t.Helper()
	if e.Code != code {
		t.Errorf("exit code %d, want %d\n%s%s", e.Code, code, e.Stdout, e.Stderr)
	}
	Contains(t, e.Stdout+e.Stderr, parts...)
}

// Run runs mcpctl to its end, with exactly these arguments and no input.
func (h *Home) Run(t testing.TB, args ...string) Exit {
	t.Helper()
	p := h.Start(t, args...)
	p.CloseInput()
	return p.Wait(t)
}

// Trail returns the rows of "audit list", newest first. It needs no server.
func (h *Home) Trail(t testing.TB, flags ...string) JSON {
	t.Helper()
	exit := h.Run(t, append(append([]string{"audit", "list", "--json"}, h.Flags...), flags...)...)
	exit.Want(t, 0)
	return JSON(exit.Stdout).Get("data")
}

// A Process is a running mcpctl.
type Process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	lines  chan string
	stderr logBuffer
	exit   func() Exit
	waited bool
}

// Start starts mcpctl with exactly these arguments. Unless the test waits for
// it, it is stopped at the test's end and must then exit with 0.
func (h *Home) Start(t testing.TB, args ...string) *Process {
	t.Helper()
	// The buffer lets a test send a burst of requests before it reads.
	p := &Process{cmd: h.Command(t, args...), lines: make(chan string, 1024)}
	p.cmd.Stderr, p.exit = &p.stderr, sync.OnceValue(p.reap)
	stdout, err := p.cmd.StdoutPipe()
	Check(t, err)
	p.stdin, err = p.cmd.StdinPipe()
	Check(t, err)
	Check(t, p.cmd.Start())
	go p.readLines(stdout)
	t.Cleanup(func() {
		defer p.cmd.Process.Kill() //nolint:errcheck // fails if it has exited, as it should have
		if !p.waited {
			p.Stop(t).Want(t, 0)
		}
	})
	return p
}

func (p *Process) readLines(stdout io.Reader) {
	defer close(p.lines)
	for r := bufio.NewReader(stdout); ; {
		line, err := r.ReadString('\n')
		if line != "" {
			p.lines <- line
		}
		if err != nil {
			return
		}
	}
}

func (p *Process) reap() Exit {
	var rest strings.Builder
	for line := range p.lines {
		rest.WriteString(line)
	}
	_ = p.cmd.Wait() // the exit code says the same
	return Exit{p.cmd.ProcessState.ExitCode(), rest.String(), p.stderr.String()}
}

// ReadLine returns the next line of standard output.
func (p *Process) ReadLine(t testing.TB) string {
	t.Helper()
	line := Await(t, "a line from mcpctl", p.lines)
	if line == "" {
		t.Fatalf("mcpctl ended early: %+v", p.Wait(t))
	}
	return strings.TrimSuffix(line, "\n")
}

// WriteLine sends a line to standard input.
func (p *Process) WriteLine(t testing.TB, line JSON) {
	t.Helper()
	_, err := io.WriteString(p.stdin, string(line)+"\n")
	Check(t, err)
}

// CloseInput ends standard input.
func (p *Process) CloseInput() { _ = p.stdin.Close() }

// Terminate sends SIGTERM, if the process still runs, and does not wait.
func (p *Process) Terminate() { _ = p.cmd.Process.Signal(syscall.SIGTERM) }

// Kill sends SIGKILL, and waits for the process to end.
func (p *Process) Kill(t testing.TB) Exit {
	t.Helper()
	Check(t, p.cmd.Process.Kill())
	return p.Wait(t)
}

// Hangup sends SIGHUP.
func (p *Process) Hangup(t testing.TB) {
	t.Helper()
	Check(t, p.cmd.Process.Signal(syscall.SIGHUP))
}

// Wait waits for the process to end.
func (p *Process) Wait(t testing.TB) Exit {
	t.Helper()
	p.waited = true
	done := make(chan Exit, 1)
	go func() { done <- p.exit() }()
	return Await(t, "mcpctl to exit", done)
}

// Stop is Terminate, then Wait.
func (p *Process) Stop(t testing.TB) Exit {
	t.Helper()
	p.Terminate()
	return p.Wait(t)
}

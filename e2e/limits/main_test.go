//go:build linux

// Package limits holds the built mcpctl to docs/operating.md, under a memory cap.
package limits

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// memoryCapKiB limits the data segment. A limit on address space would count
// what Go only reserves.
const memoryCapKiB = 512 << 10

// TestLimits builds its own binary: the race detector's memory fits under no cap.
func TestLimits(t *testing.T) {
	dir := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-race=false", "-o", dir, "./cmd/mcpctl")
	build.Dir = "../.."
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("build mcpctl: %v\n%s", err, out)
	}
	c := capped{filepath.Join(dir, "mcpctl")}
	t.Run("tool files", c.toolFiles)
	t.Run("expressions", c.expressions)
	t.Run("messages", c.messages)
	t.Run("queries", c.queries)
	t.Run("replies", c.replies)
}

// capped runs a binary under the memory cap.
type capped struct{ binary string }

// home has a folder with the tool "say", which answers 1, and these others.
func (c capped) home(t *testing.T, store *kit.Store, tools map[string]string) *kit.Home {
	t.Helper()
	home := store.Home(t)
	home.Program, home.Tools = filepath.Join(home.Dir, "capped"), filepath.Join(home.Dir, "tools")
	// Each thread's stack counts too, so their number must not follow the machine's cores.
	home.Env = append(home.Env, "GOMAXPROCS=2")
	kit.WriteFile(t, home.Program, fmt.Sprintf("#!/bin/sh\nulimit -d %d && exec '%s' \"$@\"\n", memoryCapKiB, c.binary))
	kit.Check(t, os.Chmod(home.Program, 0o700))
	kit.WriteFile(t, filepath.Join(home.Tools, "say.yaml"), tool("say", result("1")))
	for name, rest := range tools {
		kit.WriteFile(t, filepath.Join(home.Tools, name+".yaml"), tool(name, rest))
	}
	return home
}

func tool(name, rest string) string {
	return "name: " + name + "\ndescription: A tool.\nservice: store.settings\nrights: []\nmutating: false\n" + rest + "\n"
}

func result(source string) string { return "result: |\n  " + source }

func wantAlive(t *testing.T, c kit.Conn) {
	t.Helper()
	kit.Equal(t, "say", c.Call(t, "say", "").OK(t), "1")
}

// series writes pattern n times, with @ counting from 1 and ~ one behind.
func series(n int, pattern string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("@", fmt.Sprint(i+1), "~", fmt.Sprint(i)).Replace(pattern))
	}
	return b.String()
}

func nest(n int, before, core, after string) string {
	return strings.Repeat(before, n) + core + strings.Repeat(after, n)
}

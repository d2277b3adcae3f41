// Package testkit drives the built mcpctl and a practice store from tests and
// benchmarks. Everything it starts is stopped when the test ends. Its helpers
// fail the test, so call them from the test's own goroutine.
package testkit

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

const module = "github.com/gocommerce-mcp/gocommerce-mcp"

var binaryDir string

// Main is the TestMain of a package that runs mcpctl. It removes the binary afterwards.
func Main(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "mcpctl-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryDir)
	m.Run()
}

// Binary returns the path of mcpctl, built once for the run, and with the race
// detector if the tests have it.
func Binary(t testing.TB) string {
	t.Helper()
	if binaryDir == "" {
		t.Fatal("call testkit.Main from TestMain")
	}
	path, err := build()
	Check(t, err)
	return path
}

var build = sync.OnceValues(func() (string, error) {
	ctx := context.Background()
	out, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		return "", fmt.Errorf("find %s: %w", module, err)
	}
	root, path := strings.TrimSpace(string(out)), filepath.Join(binaryDir, "mcpctl")
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", RaceFlag(), "-o", path, "./cmd/mcpctl")
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build mcpctl: %w\n%s", err, out)
	}
	return path, touchSources(root)
})

// RaceFlag is the -race flag that the tests were built with. A build that has
// it too reuses their compiled packages.
func RaceFlag() string {
	info, _ := debug.ReadBuildInfo()
	return fmt.Sprintf("-race=%t", info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}))
}

// touchSources lists every source folder. go test notes what a test opens, and
// would otherwise reuse a cached pass after the program has changed.
func touchSources(root string) error {
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		return err
	})
}

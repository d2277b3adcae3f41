package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// lastRelease is the commit that is compared with, unless a binary is given.
const lastRelease = "52cbbac"

// A build is one mcpctl.
type build struct {
	name, binary string
	// tools is the folder of its built-in files, once they are written.
	tools string
}

func (r *rig) currentBuild(ctx context.Context) *build {
	const name = "this build"
	if r.currentBinary != "" {
		return &build{name: name, binary: r.currentBinary}
	}
	return r.compile(ctx, name, "..")
}

// bothBuilds leaves the earlier build out if it cannot be had, as in a shallow clone.
func (r *rig) bothBuilds(ctx context.Context) []*build {
	var earlier *build
	if err := attempt(func() { earlier = r.earlierBuild(ctx) }); err != nil {
		fmt.Printf("%s cannot be built here, so only this build is measured; give EARLIER= the path of its mcpctl\n%v\n", lastRelease, err)
		return []*build{r.current}
	}
	return []*build{earlier, r.current}
}

func (r *rig) earlierBuild(ctx context.Context) *build {
	if r.earlierBinary != "" {
		return &build{name: "earlier build", binary: r.earlierBinary}
	}
	source := r.newDir()
	archive := filepath.Join(source, "source.tar")
	must(output(ctx, "git", "-C", "..", "archive", "--output", archive, lastRelease))
	must(output(ctx, "tar", "-C", source, "-xf", archive))
	return r.compile(ctx, lastRelease, source)
}

func (r *rig) compile(ctx context.Context, name, source string) *build {
	b := &build{name: name, binary: filepath.Join(r.newDir(), "mcpctl")}
	must(output(ctx, "go", "-C", source, "build", "-buildvcs=false", "-o", b.binary, "./cmd/mcpctl"))
	return b
}

// builtInTools asks the build for its files, since it may not read those of another.
func (r *rig) builtInTools(ctx context.Context, b *build) string {
	if b.tools == "" {
		b.tools = r.newDir()
		must(output(ctx, b.binary, "init", b.tools))
	}
	return b.tools
}

// noLimits returns the flags that let the admin token write with no limit.
// A build that lacks the profile needs none.
func (b *build) noLimits(ctx context.Context) []string {
	if _, err := output(ctx, b.binary, "explain", "unrestricted", "--tools", "builtin"); err != nil {
		return nil
	}
	return []string{"--profile", "unrestricted"}
}

// serve leaves the rate limit on, but out of reach.
func (b *build) serve(ctx context.Context, flags []string) *exec.Cmd {
	args := append([]string{"serve", "--listen", "127.0.0.1:0", "--rate", "1000000000"}, flags...)
	return exec.CommandContext(ctx, b.binary, args...)
}

// output runs a program to its end.
func output(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &complaint)
	}
	return strings.TrimSpace(string(out)), nil
}

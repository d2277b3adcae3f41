//go:build unix

package gocommercemcp_test

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// BenchmarkValidate loads renamed copies of the default tools, tests included, from disk.
func BenchmarkValidate(b *testing.B) {
	files, nameLine := builtinFiles(b), regexp.MustCompile(`(?m)^name: .*`)
	// The files in subfolders name each other, so they cannot be renamed.
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return path.Dir(name) != "." })
	for _, size := range []int{1000, 10000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			dir := b.TempDir()
			for i := range size {
				name := fmt.Sprintf("tool_%d", i)
				kit.WriteFile(b, filepath.Join(dir, name+".yaml"), nameLine.ReplaceAllString(files[names[i%len(names)]], "name: "+name))
			}
			b.ReportAllocs()
			before := cpuTime(b)
			for b.Loop() {
				if set, findings := (registry.Options{Dir: dir}).Load(nil); len(findings) > 0 || len(set.All()) != size {
					b.Fatalf("not every tool loaded:\n%.2000s", findings)
				}
			}
			b.ReportMetric((cpuTime(b)-before).Seconds()/float64(b.N), "cpu-s/op")
		})
	}
}

// cpuTime stays comparable on a busy machine, where the clock does not.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	kit.Check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query/bounded"
)

const (
	// The live heap is a few MB, so at Go's default of 100 a sixth of the time went to collecting.
	gcPercent = 200
	// firstGCPercent puts the first collection off until 40 MB, which is more than loading the tools leaves behind.
	firstGCPercent = 1000
	// memoryForCalls is a soft limit. Under large replies, garbage would otherwise take twice what is live.
	memoryForCalls = 96 << 20
	// largeFolder is the live heap from which the tools are worth a collection to measure them.
	largeFolder = 16 << 20
)

func collectLessOften() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(firstGCPercent)
	// Nothing refers to this, so the first collection cleans it up.
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, gcPercent)
}

// limitMemory adds room for the tools, since a fixed limit that a large folder fills by itself would keep
// the collector running all the time. It must return before the first call, whose memory would count as theirs.
func limitMemory() {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	if liveHeap() > largeFolder {
		runtime.GC()
	}
	limit := memoryForCalls + 2*liveHeap()
	debug.SetMemoryLimit(limit)
	bounded.OnBorrowing(func(isNeeded bool) { makeRoomForStatements(limit, isNeeded) })
	// This clears what loading left behind, and does not hold up the start.
	go runtime.GC()
}

// makeRoomForStatements takes off the limit what large SQL statements use, since Go does not count SQLite's memory.
func makeRoomForStatements(limit int64, isNeeded bool) {
	if !isNeeded {
		debug.SetMemoryLimit(limit)
		return
	}
	debug.SetMemoryLimit(limit - bounded.MaxMemory)
	debug.FreeOSMemory()
}

// liveHeap is what the last collection kept, or 0 before the first.
func liveHeap() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

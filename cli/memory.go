package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// The live heap is a few MB, so at Go's default of 100 a sixth of the time went to collecting.
	gcPercent = 200
	// firstGCPercent puts the first collection off until 40 MB, which is more than loading the tools leaves behind.
	firstGCPercent = 1000
	// memoryForCalls is a soft limit. Under large replies, garbage would otherwise take twice what is live.
	memoryForCalls = 112 << 20
)

func collectLessOften() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(firstGCPercent)
	// Nothing refers to this, so the first collection cleans it up.
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, gcPercent)
}

// limitMemory runs once the tools are loaded. A fixed limit that a large folder
// fills by itself would keep the collector running all the time.
func limitMemory() {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	debug.SetMemoryLimit(memoryForCalls + 2*int64(stats.HeapAlloc))
}

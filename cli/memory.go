package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query/bounded"
)

const (
	// The live heap is a few MB, so at Go's default of 100 a sixth of the time went to collecting.
	gcPercent = 400
	// firstGCPercent puts the first collection off until 40 MB, which is more than loading the tools leaves behind.
	firstGCPercent = 1000
	// loadingGCPercent keeps the garbage of a large folder small until the limit is set.
	loadingGCPercent = 75
	// memoryForCalls is a soft limit. Under large replies, garbage would otherwise take twice what is live.
	memoryForCalls = 96 << 20
	// From crowdedHeap on, what is live and the gaps between it fill the soft limit, and the collector would
	// never rest. It then runs whenever garbageWhenCrowded has been added.
	crowdedHeap, garbageWhenCrowded = 40 << 20, 12 << 20
	// memoryWhenCrowded comes on top of the soft limit meanwhile.
	memoryWhenCrowded = 64 << 20
	// largeFolder is the live heap from which the tools are worth a collection to measure them.
	largeFolder = 16 << 20
)

func collectLessOften() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(firstGCPercent)
	memory.afterEachCollection()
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
	memory.mu.Lock()
	memory.bytes, memory.tools = memoryForCalls+liveHeap(), liveHeap()
	memory.set()
	memory.mu.Unlock()
	bounded.OnBorrowing(memory.makeRoomForStatements)
	// This clears what loading left behind, and does not hold up the start.
	go runtime.GC()
}

// A movingLimit is the soft limit, with what the work in hand adds to it or takes off.
type movingLimit struct {
	mu sync.Mutex
	// bytes is 0 while there is no limit. tools is the live heap at the start.
	bytes, tools, forStatements int64
}

// memory is that of the process.
var memory movingLimit

// makeRoomForStatements takes off the limit what large SQL statements use, since Go does not count SQLite's memory.
func (l *movingLimit) makeRoomForStatements(isNeeded bool) {
	l.mu.Lock()
	if l.forStatements = 0; isNeeded {
		l.forStatements = bounded.MaxMemory
	}
	l.set()
	l.mu.Unlock()
	if isNeeded {
		debug.FreeOSMemory()
	}
}

// afterEachCollection waits for one to clean up a value that nothing refers to.
func (l *movingLimit) afterEachCollection() {
	runtime.AddCleanup(new(*int), func(l *movingLimit) {
		l.mu.Lock()
		l.set()
		l.mu.Unlock()
		l.afterEachCollection()
	}, l)
}

func (l *movingLimit) set() {
	limit, live, percent := l.bytes-l.forStatements, liveHeap(), int64(gcPercent)
	switch {
	case l.bytes != 0 && live >= l.tools+crowdedHeap:
		limit, percent = limit+memoryWhenCrowded, max(10, 100*garbageWhenCrowded/live)
	case l.bytes == 0 && live > largeFolder:
		percent = loadingGCPercent
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(int(percent))
	}
	if l.bytes != 0 {
		debug.SetMemoryLimit(limit)
	}
}

// liveHeap is what the last collection kept, or 0 before the first.
func liveHeap() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

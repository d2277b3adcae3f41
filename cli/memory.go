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
	gcPercent = 200
	// firstGCPercent puts the first collection off until 40 MB, which is more than loading the tools leaves behind.
	firstGCPercent = 1000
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
	moving := &movingLimit{bytes: limit, crowdedFrom: crowdedHeap + liveHeap()}
	bounded.OnBorrowing(moving.makeRoomForStatements)
	if os.Getenv("GOGC") == "" {
		moving.afterEachCollection()
	}
	// This clears what loading left behind, and does not hold up the start.
	go runtime.GC()
}

// A movingLimit is the soft limit, with what the work in hand adds to it or takes off.
type movingLimit struct {
	mu                                sync.Mutex
	bytes, crowdedFrom, forStatements int64
	isCrowded                         bool
}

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

func (l *movingLimit) afterEachCollection() {
	runtime.AddCleanup(new(*int), func(l *movingLimit) {
		l.mu.Lock()
		l.set()
		l.mu.Unlock()
		l.afterEachCollection()
	}, l)
}

func (l *movingLimit) set() {
	limit, live, wasCrowded := l.bytes-l.forStatements, liveHeap(), l.isCrowded
	if l.isCrowded = live >= l.crowdedFrom && os.Getenv("GOGC") == ""; l.isCrowded {
		debug.SetGCPercent(int(max(10, 100*garbageWhenCrowded/live)))
		limit += memoryWhenCrowded
	} else if wasCrowded {
		debug.SetGCPercent(gcPercent)
	}
	debug.SetMemoryLimit(limit)
}

// liveHeap is what the last collection kept, or 0 before the first.
func liveHeap() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

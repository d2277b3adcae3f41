package server

import (
	"slices"
	"testing"
	"time"
)

func TestOnlyAFolderThatIsAlwaysSlowIsPolledLessOften(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct{ looks, waits []time.Duration }{
		"a paused process": {
			[]time.Duration{ms, ms, ms, time.Minute, ms},
			[]time.Duration{400 * ms, 400 * ms, 400 * ms, 400 * ms, 400 * ms},
		},
		"held up twice, from the start": {
			[]time.Duration{90 * ms, 40 * ms, ms},
			[]time.Duration{400 * ms, 400 * ms, 400 * ms},
		},
		"a hanging mount": {
			[]time.Duration{time.Minute, time.Minute, time.Minute, ms},
			[]time.Duration{400 * ms, 400 * ms, 5000 * ms, 400 * ms},
		},
		"a big folder, then emptied": {
			[]time.Duration{20 * ms, 30 * ms, 25 * ms, time.Minute, ms},
			[]time.Duration{400 * ms, 400 * ms, 1000 * ms, 1250 * ms, 400 * ms},
		},
	} {
		var looks recentLooks
		var waits []time.Duration
		for _, took := range c.looks {
			waits = append(waits, looks.waitAfter(took))
		}
		if !slices.Equal(waits, c.waits) {
			t.Errorf("%s: waits %v, want %v", name, waits, c.waits)
		}
	}
}

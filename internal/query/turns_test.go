package query

import (
	"context"
	"testing"
)

func TestOneCallerLeavesAPlaceForTheOthers(t *testing.T) {
	var places turns
	ended, end := context.WithCancel(t.Context())
	end()
	want := func(caller string, getsPlace bool) (giveBack func()) {
		t.Helper()
		giveBack, err := places.take(ended, caller)
		if (err == nil) != getsPlace {
			t.Fatalf("%s: got the error %v, want a place: %t", caller, err, getsPlace)
		}
		return giveBack
	}
	for range MaxRunning - 1 {
		want("greedy", true)
	}
	want("greedy", false)
	giveBack := want("second", true)
	want("third", false)

	freed := places.try("third")
	giveBack()
	<-freed
	want("greedy", false)
	want("third", true)
}

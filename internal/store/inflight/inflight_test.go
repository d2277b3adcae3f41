package inflight

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheSizeOfAReplyDecidesWhatItWaitsFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool()
		// try says whether a new call gets room, which it keeps until its lease ends.
		try := func(size int64, want bool) *Lease {
			t.Helper()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			ctx, lease := pool.Lease(ctx, "a")
			// A call's second reply needs no second place.
			if err := errors.Join(Await(ctx, size), Await(ctx, size)); (err == nil) != want {
				t.Fatalf("a reply of %d bytes: got %v, want room to be %t", size, err, want)
			}
			return lease
		}
		huge := try(Huge+1, true)
		try(Huge+1, false).Release()
		for range cap(pool.large) - 1 {
			try(Huge, true)
		}
		try(Large+1, false).Release()
		try(Large, true)
		huge.Release()
		try(Huge+1, true)
	})
}

package inflight

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
)

func TestCallsOfManyReadsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, finish := NewPool(), make(chan struct{})
		leased := func(caller string) context.Context {
			ctx, _ := pool.Lease(t.Context(), caller)
			return ctx
		}
		fillShare := func(caller string) {
			for range maxWideForCaller {
				go func() {
					if err := Wide(leased(caller), func() error { <-finish; return nil }); err != nil {
						t.Errorf("%s got no place: %v", caller, err)
					}
				}()
			}
			synctest.Wait()
		}
		wantRoom := func(ctx context.Context, what string, want bool) {
			t.Helper()
			if err := Wide(ctx, func() error { return nil }); (err == nil) != want {
				t.Errorf("%s: got %v, want room to be %t", what, err, want)
			}
		}
		fillShare("greedy")
		wantRoom(leased("greedy"), "past a caller's share", false)
		wantRoom(leased("other"), "another caller", true)
		for i := range maxWide/maxWideForCaller - 1 {
			fillShare(fmt.Sprint(i))
		}
		wantRoom(leased("other"), "past all places", false)
		holder := leased("other")
		if err := Await(holder, Large+1); err != nil {
			t.Fatal(err)
		}
		wantRoom(holder, "a call that others may wait for", true)
		close(finish)
		synctest.Wait()
		wantRoom(leased("greedy"), "afterwards", true)
		if len(pool.shares) > 0 {
			t.Errorf("%d shares are left over", len(pool.shares))
		}
	})
}

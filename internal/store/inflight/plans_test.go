package inflight

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func leaseOf(t *testing.T, pool *Pool, effects int) (context.Context, *Lease) {
	t.Helper()
	ctx, lease := pool.Lease(t.Context(), "agent")
	if err := MakeRoom(ctx, effects); err != nil {
		t.Fatalf("no room for %d effects: %v", effects, err)
	}
	return ctx, lease
}

func TestLargePlansTakeTurnsAndSmallerOnesPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool()
		_, running := leaseOf(t, pool, LargestPlan)
		ends := make(chan error, mostLargeWaiting)
		for range mostLargeWaiting {
			go func() {
				ctx, _ := pool.Lease(t.Context(), "agent")
				ends <- MakeRoom(ctx, LargestPlan/2+1)
			}()
		}
		synctest.Wait()

		began := time.Now()
		late, _ := pool.Lease(t.Context(), "other")
		if err := MakeRoom(late, MiddlingPlan+1); !errors.Is(err, ErrNoRoomForPlan) {
			t.Errorf("a call behind the waiting ones got %v", err)
		}
		for range middlingRoom / MiddlingPlan {
			leaseOf(t, pool, MiddlingPlan)
		}
		leaseOf(t, pool, SmallPlan)
		if waited := time.Since(began); waited > 0 {
			t.Errorf("they waited %s", waited)
		}

		running.Release()
		if first, second := <-ends, <-ends; first != nil || !errors.Is(second, ErrNoRoomForPlan) {
			t.Errorf("of two that do not fit together, one got %v and the other %v", first, second)
		}
	})
}

func TestPlansThatGrowDoNotWaitForEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, ends := NewPool(), make(chan error, 2)
		first, firstLease := leaseOf(t, pool, LargestPlan/2)
		second, secondLease := leaseOf(t, pool, LargestPlan/2)
		grow := func(ctx context.Context, lease *Lease) {
			defer lease.Release()
			ends <- MakeRoom(ctx, 2*LargestPlan)
		}
		go grow(first, firstLease)
		go grow(second, secondLease)
		if err := errors.Join(<-ends, <-ends); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		// A call that has ended takes no more, so all the room is free again.
		if err := MakeRoom(first, LargestPlan); err != nil {
			t.Fatal(err)
		}
		leaseOf(t, pool, LargestPlan)
	})
}

package inflight

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A plan holds about 8 KB for each effect until its call ends, so the plans of a process share room for so many.
// Middling ones have a room of their own, and never wait behind a large one.
const (
	// SmallPlan is the most effects that need no room.
	SmallPlan = 20
	// MiddlingPlan is the most that do not count as a large plan.
	MiddlingPlan = 200
	// LargestPlan fills the room of large ones.
	LargestPlan = 10_000

	middlingRoom = 1000
	// A waiting call holds its arguments, which for a large plan are megabytes.
	mostLargeWaiting = 2
	// maxPlanWait leaves a call most of its time for planning.
	maxPlanWait = 15 * time.Second
)

// ErrNoRoomForPlan answers a call whose plan does not fit beside those that are running.
var ErrNoRoomForPlan = &service.Error{Code: "overloaded", Message: "the server is busy with other plans of many changes"}

type planRooms struct {
	middling, large *semaphore.Weighted
	largeWaiting    atomic.Int32
}

func newPlanRooms() *planRooms {
	return &planRooms{middling: semaphore.NewWeighted(middlingRoom), large: semaphore.NewWeighted(LargestPlan)}
}

func (r *planRooms) roomOf(effects int64) *semaphore.Weighted {
	if effects > MiddlingPlan {
		return r.large
	}
	return r.middling
}

func (r *planRooms) take(ctx context.Context, effects int64) error {
	room := r.roomOf(effects)
	if room.TryAcquire(effects) {
		return nil
	}
	if room == r.large {
		defer r.largeWaiting.Add(-1)
		if r.largeWaiting.Add(1) > mostLargeWaiting {
			return ErrNoRoomForPlan
		}
	}
	waiting, cancel := context.WithTimeout(ctx, maxPlanWait)
	defer cancel()
	if room.Acquire(waiting, effects) != nil {
		return ErrNoRoomForPlan
	}
	return nil
}

// A planClaim is the room that one call has.
type planClaim struct {
	mu sync.Mutex
	// rooms is nil once the call has ended.
	rooms   *planRooms
	effects int64
	// isRefused spares the call's other requests the same wait.
	isRefused bool
}

func (c *planClaim) giveBack() {
	if c.effects > 0 {
		c.rooms.roomOf(c.effects).Release(c.effects)
		c.effects = 0
	}
}

func (c *planClaim) end() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.giveBack()
	c.rooms = nil
}

// MakeRoom returns once the context's call may hold a plan of so many effects.
func MakeRoom(ctx context.Context, effects int) error {
	l, _ := ctx.Value(leaseKey{}).(*Lease)
	if l == nil || effects <= SmallPlan {
		return nil
	}
	c, wanted := &l.plan, min(int64(effects), LargestPlan)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.rooms == nil || wanted <= c.effects {
		return nil
	}
	if c.isRefused {
		return ErrNoRoomForPlan
	}
	// A plan that outgrows its room takes twice as much, so that it seldom asks again.
	if wanted <= MiddlingPlan {
		wanted = min(max(wanted, 2*c.effects), MiddlingPlan)
	} else {
		wanted = min(max(wanted, 2*c.effects), LargestPlan)
	}
	if room := c.rooms.roomOf(wanted); room == c.rooms.roomOf(c.effects) && room.TryAcquire(wanted-c.effects) {
		c.effects = wanted
		return nil
	}
	// It waits with empty hands, so that no two calls wait for each other.
	c.giveBack()
	if err := c.rooms.take(ctx, wanted); err != nil {
		c.isRefused = true
		return err
	}
	c.effects = wanted
	return nil
}

package plan

import "sync"

// manyEffects is the size from which a plan's own memory leaves little room for its garbage.
const manyEffects = 2000

var room struct {
	mu sync.Mutex
	// users counts the large plans at work.
	users  int
	notify func(isNeeded bool)
}

// OnLargePlans has notify called when the first large plan starts work, and when the last one ends it.
func OnLargePlans(notify func(isNeeded bool)) {
	room.mu.Lock()
	defer room.mu.Unlock()
	room.notify = notify
}

// TakeRoom announces work on so many effects. The caller must call release when that is done.
func TakeRoom(effects int) (release func()) {
	if effects < manyEffects {
		return func() {}
	}
	addUsers(1)
	return func() { addUsers(-1) }
}

func addUsers(n int) {
	room.mu.Lock()
	defer room.mu.Unlock()
	wasNeeded := room.users > 0
	room.users += n
	if isNeeded := room.users > 0; isNeeded != wasNeeded && room.notify != nil {
		room.notify(isNeeded)
	}
}

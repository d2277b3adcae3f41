package query

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	// MaxCopies bounds those of one process.
	MaxCopies = 8
	// MaxIdle is how long one is kept unused.
	MaxIdle = time.Hour

	folderPrefix = "gocommerce-mcp-copies-"
	sweepEvery   = 5 * time.Minute
)

// Copies are those of one process. They take no file and no goroutine until the first statement.
type Copies struct {
	// Log hears of files that cannot be removed.
	Log *slog.Logger

	mu      sync.Mutex
	folder  string
	byOwner map[string]*kept
	sweeper *time.Timer
	turns   turns
}

// A kept copy is removed once it has left byOwner and has no user.
type kept struct {
	*shopCopy
	users  int
	usedAt time.Time
}

var errTooMany = &service.Error{Code: "busy", Message: "too many copies of the shop are in use; try again in a moment"}

// take returns the copy of a layout and the context's credential. Give it back with release.
func (cs *Copies) take(ctx context.Context, r Request) (*kept, error) {
	owner := jsonvalue.Hash(r.Store, string(r.Layout.Shop.Secret(ctx)), r.Layout.hash())
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if k := cs.byOwner[owner]; k != nil && !k.isWhole() {
		cs.drop(owner)
	}
	if cs.byOwner[owner] == nil {
		if err := cs.makeRoom(); err != nil {
			return nil, err
		}
		made, err := newCopy(ctx, cs.folder, r.Layout, r.NewFollower())
		if err != nil {
			return nil, err
		}
		cs.byOwner[owner] = &kept{shopCopy: made}
	}
	k := cs.byOwner[owner]
	k.users, k.usedAt = k.users+1, time.Now()
	return k, nil
}

func (cs *Copies) release(k *kept) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if k.users--; k.users == 0 && !slices.Contains(slices.Collect(maps.Values(cs.byOwner)), k) {
		cs.warn(k.remove())
	}
}

func (cs *Copies) drop(owner string) {
	k := cs.byOwner[owner]
	if delete(cs.byOwner, owner); k.users == 0 {
		cs.warn(k.remove())
	}
}

func (cs *Copies) warn(err error) {
	if err != nil {
		cmp.Or(cs.Log, slog.Default()).Warn("a copy of the shop could not be removed", "error", err)
	}
}

// makeRoom also makes the folder, which only this user can enter.
func (cs *Copies) makeRoom() error {
	if _, err := os.Stat(cs.folder); err != nil {
		if cs.folder, err = os.MkdirTemp("", folderPrefix); err != nil {
			return err
		}
	}
	if cs.byOwner == nil {
		cs.byOwner, cs.sweeper = map[string]*kept{}, time.AfterFunc(0, cs.sweep)
	}
	if len(cs.byOwner) < MaxCopies {
		return nil
	}
	idle := slices.DeleteFunc(slices.Collect(maps.Keys(cs.byOwner)), func(owner string) bool { return cs.byOwner[owner].users > 0 })
	if len(idle) == 0 {
		return errTooMany
	}
	cs.drop(slices.MinFunc(idle, func(a, b string) int { return cs.byOwner[a].usedAt.Compare(cs.byOwner[b].usedAt) }))
	return nil
}

// sweep removes unused copies, and the folders of processes that were killed. A living one's is touched here.
func (cs *Copies) sweep() {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.byOwner == nil {
		return
	}
	for owner, k := range cs.byOwner {
		if time.Since(k.usedAt) > MaxIdle {
			cs.drop(owner)
		}
	}
	_ = os.Chtimes(cs.folder, time.Time{}, time.Now()) // one that is gone is made again
	folders, _ := filepath.Glob(filepath.Join(filepath.Dir(cs.folder), folderPrefix+"*"))
	for _, folder := range folders {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() && time.Since(info.ModTime()) > 3*sweepEvery {
			_ = os.RemoveAll(folder) // it may be another user's
		}
	}
	cs.sweeper.Reset(sweepEvery)
}

// Close removes every copy. No statement may be running.
func (cs *Copies) Close() {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.byOwner == nil {
		return
	}
	cs.sweeper.Stop()
	for owner := range cs.byOwner {
		cs.drop(owner)
	}
	if err := os.Remove(cs.folder); !errors.Is(err, os.ErrNotExist) {
		cs.warn(err)
	}
	cs.byOwner = nil
}

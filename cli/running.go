package cli

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A running server leaves a note in the data home that says where its trail is. A command
// whose flags name another trail can then say so, and not report a success that no agent feels.

// A serverNote is good while its process lives and keeps the file fresh.
type serverNote struct {
	PID int `json:"pid"`
	// Trail identifies the trail, and Flag says how a command reaches it.
	Trail string `json:"trail"`
	Flag  string `json:"flag"`
}

const (
	noteRefresh = 30 * time.Second
	noteLasts   = 3 * noteRefresh
)

func (a *app) noteOf(t *target) serverNote {
	note := serverNote{PID: os.Getpid()}
	if t.DatabaseURL != "" {
		// One database goes by several addresses, as through a pooler.
		note.Trail, note.Flag = "postgres "+db.NameIn(t.DatabaseURL), "--db for "+db.DescribeURL(t.DatabaseURL)
		return note
	}
	dir, _ := filepath.Abs(t.DataDir) // fails only without a working directory
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	if note.Trail = dir; a.flags.sandbox {
		dir = filepath.Dir(dir)
	}
	note.Flag = "--data " + dir
	return note
}

// notesDir is "" if there is no data home.
func (a *app) notesDir(t *target) string {
	home, err := a.dataHome()
	if err != nil {
		return ""
	}
	if a.flags.sandbox {
		return filepath.Join(home, "running", "sandbox")
	}
	return filepath.Join(home, "running", folderName(t.StoreURL, t.StoreID))
}

// announce leaves this server's note, if it can: a server must also run without a home.
func (a *app) announce(t *target) (remove func()) {
	dir := a.notesDir(t)
	path := filepath.Join(dir, rand.Text()+".json")
	if dir == "" || os.MkdirAll(dir, 0o700) != nil || os.WriteFile(path, jsonvalue.MustEncode(a.noteOf(t)), 0o600) != nil {
		return func() {}
	}
	done := make(chan struct{})
	go func() {
		for {
			select {
			case now := <-time.After(noteRefresh):
				_ = os.Chtimes(path, now, now)
			case <-done:
				return
			}
		}
	}()
	return func() {
		close(done)
		_ = os.Remove(path)
	}
}

// runningServers returns the notes of the store's servers, and clears stale ones away.
func (a *app) runningServers(t *target) (notes []serverNote) {
	dir := a.notesDir(t)
	entries, _ := os.ReadDir(dir) // there is none until a server has run
	for _, entry := range entries {
		var note serverNote
		path := filepath.Join(dir, entry.Name())
		text, _ := os.ReadFile(path)
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > noteLasts {
			_ = os.Remove(path)
		} else if json.Unmarshal(text, &note) == nil && isAlive(note.PID) {
			notes = append(notes, note)
		}
	}
	return notes
}

func isAlive(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// checkTrailIsServed refuses a trail that none of the store's running servers uses, and warns if only some do.
func (a *app) checkTrailIsServed(t *target) error {
	notes, own := a.runningServers(t), a.noteOf(t)
	others := slices.DeleteFunc(slices.Clone(notes), func(note serverNote) bool { return note.Trail == own.Trail })
	switch {
	case len(others) == 0:
	case len(others) == len(notes):
		return fmt.Errorf("the server that is running for this store (process %d) uses another trail than this command would; pass %s",
			others[0].PID, others[0].Flag)
	default:
		a.warnf("warning: another server for this store (process %d) has a trail of its own, which takes %s\n", others[0].PID, others[0].Flag)
	}
	return nil
}

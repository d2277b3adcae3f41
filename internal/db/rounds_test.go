package db

import (
	"crypto/sha256"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
)

func TestNobodyGetsAnAnswerOlderThanTheirQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var rs Rounds[[32]byte, int]
		var key [sha256.Size]byte
		var wg sync.WaitGroup
		release, revoked, asked := make(chan struct{}), errors.New("revoked"), 0
		wg.Go(func() {
			if _, err := rs.Join(key, func() (int, error) { <-release; return 0, nil }); err != nil {
				t.Errorf("the first caller got %v", err)
			}
		})
		synctest.Wait()
		for range 10 {
			wg.Go(func() {
				if _, err := rs.Join(key, func() (int, error) { asked++; return 0, revoked }); !errors.Is(err, revoked) {
					t.Errorf("a later caller got %v", err)
				}
			})
		}
		synctest.Wait()
		close(release)
		wg.Wait()
		if asked != 1 || len(rs.newest) != 0 {
			t.Errorf("ten callers asked %d times, and left %d rounds", asked, len(rs.newest))
		}
	})
}

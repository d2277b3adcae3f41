package query

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// withThings runs a test on a clock of its own.
func withThings(t *testing.T, count int, test func(*testing.T, *thingStore)) {
	t.Setenv("TMPDIR", t.TempDir())
	synctest.Test(t, func(t *testing.T) { test(t, newThingStore(t, count)) })
}

func TestOnlyTheRecordsThatAFeedNamesAreReadAgain(t *testing.T) {
	withThings(t, 100, func(t *testing.T, s *thingStore) {
		s.want(100, 100, 0)
		s.set(1, 5, 1010)
		s.set(2, 0, 1020)
		s.set(101, 7, 1030)
		s.want(100, 110, 0)
		s.want(100, 110, 0)
		if s.pages != 1 || s.singleReads != 3 {
			t.Errorf("%d pages and %d single reads, want 1 and 3", s.pages, s.singleReads)
		}
	})
}

func TestAFeedRowThatAppearsLateIsSeen(t *testing.T) {
	withThings(t, 100, func(_ *testing.T, s *thingStore) {
		s.want(100, 100, 0)
		s.set(1, 2, 1020)
		s.want(100, 101, 0)
		s.set(2, 2, 1010)
		s.set(3, 2, 805)
		s.want(100, 103, 0)
	})
}

func TestManyChangesAreAllSeen(t *testing.T) {
	for _, changes := range []int{firstPage, firstPage + 1, fewRecords + 1} {
		withThings(t, 300, func(_ *testing.T, s *thingStore) {
			s.want(300, 300, 0)
			for id := 1; id <= changes; id++ {
				s.set(id, 2, 3000+id)
			}
			s.want(300, 300+changes, 0)
		})
	}
}

func TestAPassFindsWhatNoFeedTells(t *testing.T) {
	withThings(t, 100, func(_ *testing.T, s *thingStore) {
		s.want(100, 100, 0)
		s.set(1, 5, 0)
		s.set(2, 0, 0)
		s.want(100, 100, 0)
		time.Sleep(passEvery)
		s.want(99, 103, 0)
	})
}

func TestAPassKeepsARecordThatItsListPassedOver(t *testing.T) {
	withThings(t, 100, func(_ *testing.T, s *thingStore) {
		s.want(100, 100, 0)
		s.unlisted = 7
		time.Sleep(passEvery)
		s.want(100, 100, 0)
	})
}

func TestAFeedThatFailsShowsInTheAge(t *testing.T) {
	for name, setBroken := range map[string]func(*thingStore, bool){
		"403":          refusing(http.StatusForbidden),
		"503":          refusing(http.StatusServiceUnavailable),
		"oldest first": func(s *thingStore, isBroken bool) { s.isOldestFirst = isBroken },
	} {
		t.Run(name, func(t *testing.T) {
			withThings(t, 100, func(_ *testing.T, s *thingStore) {
				s.want(100, 100, 0)
				setBroken(s, true)
				s.set(1, 2, 1010)
				s.want(100, 100, time.Second)
				s.want(100, 100, 2*time.Second)
				time.Sleep(passEveryWithoutFeeds)
				s.want(100, 101, 0)
				s.set(2, 2, 1020)
				setBroken(s, false)
				s.want(100, 102, 0)
			})
		})
	}
}

func refusing(status int) func(*thingStore, bool) {
	return func(s *thingStore, isBroken bool) {
		if s.feedErr = nil; isBroken {
			s.feedErr = &service.Error{Status: status}
		}
	}
}

func TestAFeedThatBeginsToWorkHasToldNothingOfTheTimeBefore(t *testing.T) {
	withThings(t, 100, func(_ *testing.T, s *thingStore) {
		s.feedErr = &service.Error{Status: http.StatusServiceUnavailable}
		s.want(100, 100, 0)
		s.set(1, 2, 1010)
		s.feedErr = nil
		s.want(100, 101, 0)
	})
}

func TestAStoreThatWasPutBackIsLoadedAgain(t *testing.T) {
	withThings(t, 100, func(_ *testing.T, s *thingStore) {
		s.set(1, 2, 1010)
		s.want(100, 101, 0)
		delete(s.events, 1010)
		s.set(1, 1, 0)
		s.want(100, 100, 0)
	})
}

func TestALoadingCopySaysHowFarItIsAndSeesChangesMadeMeanwhile(t *testing.T) {
	withThings(t, 500, func(t *testing.T, s *thingStore) {
		held := make(chan struct{})
		s.beforePage = func(offset int) {
			if offset > 0 {
				<-held
			}
		}
		for range 2 {
			answer, err := s.ask()
			refusal, _ := errors.AsType[*service.Error](err)
			if answer != nil || refusal == nil || refusal.Code != CodeLoading || !strings.Contains(refusal.Message, "200 of 500") {
				t.Errorf("got %v and %v", answer, err)
			}
			s.set(1, 5, 5010)
		}
		// The rows that are still to be read move up by two.
		s.set(2, 0, 5020)
		s.set(3, 0, 5030)
		s.set(400, 11, 5040)
		close(held)
		s.want(498, 512, 0)
	})
}

func TestAChangeDuringAPassOutlivesTheOlderPage(t *testing.T) {
	withThings(t, 100, func(_ *testing.T, s *thingStore) {
		s.want(100, 100, 0)
		held := make(chan struct{})
		s.beforePage = func(int) { <-held }
		time.Sleep(passEvery)
		s.want(100, 100, briefWait)
		s.set(1, 5, 1010)
		s.want(100, 104, briefWait)
		s.set(1, 1, 0) // as a page has it that was read before
		close(held)
		s.want(100, 104, 0)
	})
}

func TestACopyThatIsDeletedFromDiskIsMadeAgain(t *testing.T) {
	withThings(t, 100, func(t *testing.T, s *thingStore) {
		s.want(100, 100, 0)
		for i, pattern := range []string{"*.db", "*-wal", "*-shm", ""} {
			paths, _ := filepath.Glob(filepath.Join(s.copies.folder, pattern))
			if len(paths) != 1 {
				t.Fatalf("%q matches %v", pattern, paths)
			}
			if err := os.RemoveAll(paths[0]); err != nil {
				t.Fatal(err)
			}
			s.set(1, 2+i, 0)
			s.want(100, 101+i, 0)
		}
	})
}

func TestCallsAtOnceShareALoadAndEachSeesItsOwnChange(t *testing.T) {
	withThings(t, 450, func(t *testing.T, s *thingStore) {
		var callers sync.WaitGroup
		for id := 1; id <= 6; id++ {
			callers.Go(func() {
				for round := 1; round <= 5; round++ {
					s.set(id, 1+round, 5000+10*round+id)
					answer, err := s.ask()
					if err != nil || answer.Rows[0][0] != 450 || answer.Rows[0][1].(int) < 450+6*round {
						t.Errorf("round %d: got %v and %v", round, answer, err)
					}
				}
			})
		}
		callers.Wait()
		s.want(450, 480, 0)
		if s.pages != 3 {
			t.Errorf("%d pages, want 3", s.pages)
		}
	})
}

package dispatcher

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

const (
	// lookEvery is how often the trail is asked for rows in doubt, which any replica may have left.
	lookEvery = 5 * time.Second
	// The store is asked about a row at once, and then after pauses that double from firstPause.
	firstPause, longestPause = time.Second, 30 * time.Second
)

// A settler finds out what became of the writes of unknown outcome, with no further call.
type settler struct {
	d    *Dispatcher
	stop context.CancelFunc
	done sync.WaitGroup
	wake chan struct{}
	// callers has, by store, the context of the last call that left a doubt. It is for a server with no credential of its own.
	callers sync.Map
	// looks has, by row, when the store was last asked. Only the loop uses it.
	looks map[int64]look
}

type look struct {
	at    time.Time
	pause time.Duration
}

func (l look) isDue(deadline, now time.Time) bool {
	return now.After(l.at.Add(l.pause)) || (now.After(deadline) && !l.at.After(deadline))
}

func startSettler(d *Dispatcher) *settler {
	ctx, stop := context.WithCancel(context.Background())
	s := &settler{d: d, stop: stop, wake: make(chan struct{}, 1)}
	s.done.Go(func() { s.loop(ctx) })
	return s
}

func (s *settler) close() {
	s.stop()
	s.done.Wait()
}

// notice says that a call has just left a write in doubt.
func (s *settler) notice(ctx context.Context) {
	store, _ := s.d.trail.DB().StoreOf(ctx) // the call's row has been written, so there is one
	s.callers.Store(store, context.WithoutCancel(ctx))
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *settler) loop(ctx context.Context) {
	next := time.NewTimer(firstPause)
	defer next.Stop()
	for soon := true; ; {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
			if !soon {
				next.Reset(firstPause)
			}
			soon = true
		case <-next.C:
			if soon = s.pass(ctx); soon {
				next.Reset(firstPause)
			} else {
				next.Reset(lookEvery)
			}
		}
	}
}

// pass looks at the rows that are due, and reports whether any is still in doubt.
func (s *settler) pass(ctx context.Context) (anyLeft bool) {
	database, earlier := s.d.trail.DB(), s.looks
	s.looks = map[int64]look{}
	for _, store := range database.Stores() {
		ctx := database.Within(ctx, store)
		doubts, err := s.d.ledger.Doubts(ctx)
		if err == nil && len(doubts) == 0 {
			s.callers.Delete(store)
		}
		now := time.Now()
		due := slices.DeleteFunc(doubts, func(doubt ledger.Doubt) bool {
			last := earlier[doubt.Row]
			s.looks[doubt.Row] = last
			return !last.isDue(doubt.Deadline, now)
		})
		if len(due) == 0 {
			continue
		}
		// Those that have waited longest go first, so that a record which cannot be read holds up no other.
		slices.SortStableFunc(due, func(a, b ledger.Doubt) int { return earlier[a.Row].at.Compare(earlier[b.Row].at) })
		for _, doubt := range due[:s.settle(ctx, store, due)] {
			s.looks[doubt.Row] = look{now, min(max(firstPause, 2*earlier[doubt.Row].pause), longestPause)}
		}
	}
	return len(s.looks) > 0
}

// settle returns how many of the rows, from the first, have had their turn.
func (s *settler) settle(ctx context.Context, store string, due []ledger.Doubt) int {
	reading := ctx
	if s.d.cfg.AsServer != nil {
		var hasCredential bool
		if reading, hasCredential = s.d.cfg.AsServer(ctx); !hasCredential {
			last, _ := s.callers.Load(store)
			caller, known := last.(context.Context)
			if !known {
				// The next call that meets the row brings a credential.
				return len(due)
			}
			var cancel context.CancelFunc
			reading, cancel = context.WithCancel(caller)
			defer cancel()
			defer context.AfterFunc(ctx, cancel)()
		}
	}
	found := s.d.examineAll(reading, due, false)
	s.d.settle(reading, found)
	return len(found)
}

// settleRows is for a call that rows in doubt stand in the way of. It reports whether any is out of
// the way now. resends says that the call would send the same requests again.
func (d *Dispatcher) settleRows(ctx context.Context, resends bool, rows ...int64) bool {
	if len(rows) == 0 {
		return false
	}
	doubts, err := d.ledger.Doubts(ctx, rows...)
	return err == nil && d.settle(ctx, d.examineAll(ctx, doubts, resends))
}

// examineAll asks the store about one write after another. It stops early once a read has
// failed, as in an outage. It returns a finding, or nil, for each write that it asked about.
func (d *Dispatcher) examineAll(ctx context.Context, doubts []ledger.Doubt, resends bool) []*ledger.Settlement {
	found := make([]*ledger.Settlement, len(doubts))
	group, untroubled := errgroup.WithContext(ctx)
	group.SetLimit(plan.Concurrency)
	asked := 0
	for ; asked < len(doubts) && untroubled.Err() == nil; asked++ {
		i := asked
		group.Go(func() (err error) {
			found[i], err = d.examine(auth.AsServer(ctx), doubts[i], resends)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		d.log.Debug("the store could not be asked about a write in doubt", "error", err)
	}
	return found[:asked]
}

// settle stores what the store has proved.
func (d *Dispatcher) settle(ctx context.Context, found []*ledger.Settlement) (anySettled bool) {
	var settlements []ledger.Settlement
	for _, s := range found {
		if s != nil {
			settlements = append(settlements, *s)
		}
	}
	if settlements == nil {
		return false
	}
	if err := d.ledger.Settle(ctx, settlements); err != nil {
		d.log.Warn("writes in doubt could not be settled", "error", err)
		return false
	}
	for _, s := range settlements {
		if s.Outcome == audit.Unknown {
			d.log.Warn("a write in doubt needs a person", "row", s.Row, "evidence", s.Evidence)
		} else {
			d.log.Info("a write in doubt was settled", "row", s.Row, "outcome", s.Outcome, "evidence", s.Evidence)
		}
	}
	return true
}

// examine returns nil while it is too early to tell.
func (d *Dispatcher) examine(ctx context.Context, doubt ledger.Doubt, resends bool) (*ledger.Settlement, error) {
	// The deadline must have passed before the store is read.
	isOver := time.Now().After(doubt.Deadline)
	found := plan.Finding{Source: "its record", Unreadable: fmt.Errorf("this server has no service %s that says how", doubt.Service)}
	sent, _ := d.Registry().Service(doubt.Service)
	if sent != nil && sent.Embedded == doubt.Embedded && sent.Effect.Settles() {
		declared, err := sent.CompiledEffect()
		if err == nil {
			found, err = doubt.Examine(ctx, storeReader{d: d, c: call{tool: settling}}, sent, declared)
		}
		if err != nil {
			return nil, err
		}
	}
	s := &ledger.Settlement{Row: doubt.Row, Outcome: audit.Unknown}
	switch {
	case found.Landed:
		s.Outcome, s.Evidence = audit.OK, "the change is in "+found.Source
		s.Reply, s.Reversal = found.Reply, found.Reversal
		if doubt.MayRepeat && doubt.ParentID == 0 {
			s.Answer = changeNotice(lostResult)
		}
	case found.Missed && isOver:
		s.Outcome, s.Evidence = audit.Error, "there is no sign of the change in "+found.Source+", and it can no longer land"
	case found.Missed && resends && sent.Idempotent:
		s.Outcome, s.Evidence = audit.Error, "there is no sign of the change in "+found.Source+", and it is being sent again, which does no harm"
	case !isOver:
		return nil, nil
	case found.Unreadable != nil:
		s.Evidence = fmt.Sprintf("%s could not be checked: %v", found.Source, found.Unreadable)
	default:
		s.Evidence = "what is in " + found.Source + " does not prove whether the change was made"
	}
	return s, nil
}

// settling stands for a tool in the log.
var settling = &registry.Tool{Name: audit.ActResolve}

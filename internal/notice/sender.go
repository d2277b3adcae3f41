package notice

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// Channels are the ways out that the operator has given. Either may be nil.
type Channels struct {
	Webhook *Webhook
	Mail    Mailer
}

// A Sender takes notices from the outbox to their recipients. Any number may share a database.
type Sender struct {
	Channels
	DB  *db.DB
	Log *slog.Logger
	// Console returns the address of the store's console, or "".
	Console func(context.Context) string
	// Sweep adds the notices of these events that no transaction brings about.
	Sweep func(context.Context, []Event) error
	// Every is how often it looks for what other processes have added.
	Every time.Duration

	started  time.Time
	woken    chan struct{}
	wasWoken atomic.Bool
	stop     context.CancelFunc
	stopped  <-chan struct{}
	running  sync.WaitGroup
	// busy holds the jobs that are under way, and sweeps each store's last one.
	busy   sync.Map
	sweeps map[string]lastSweep
}

// A job is the sending to one recipient, or with no name a sweep.
type job struct{ store, name string }

type lastSweep struct {
	at     time.Time
	events []Event
}

const sweepEvery = time.Minute

// Start touches nothing at once. Without a channel, it never does.
func (s *Sender) Start() {
	ctx, stop := context.WithCancel(context.Background())
	s.started, s.stop, s.stopped = time.Now(), stop, ctx.Done()
	s.woken, s.sweeps = make(chan struct{}, 1), map[string]lastSweep{}
	if s.hasChannel() {
		s.running.Go(func() { s.run(ctx) })
	}
}

func (s *Sender) hasChannel() bool { return s.Webhook != nil || s.Mail != nil }

// Wake says that the outbox has news. It never blocks.
func (s *Sender) Wake() {
	s.wasWoken.Store(true)
	select {
	case s.woken <- struct{}{}:
	default:
	}
}

// Close lets running tries end, and makes one more for what is due, since a
// process may end right after its hold. The rest stays in the outbox.
func (s *Sender) Close() {
	s.stop()
	s.running.Wait()
	if s.hasChannel() && s.wasWoken.Load() {
		s.round(context.Background())
		s.running.Wait()
	}
}

func (s *Sender) run(ctx context.Context) {
	ticker := time.NewTicker(s.Every)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-s.woken:
		case <-ctx.Done():
			return
		}
		s.round(ctx)
	}
}

func (s *Sender) round(ctx context.Context) {
	for _, store := range s.DB.Stores() {
		s.report(store, s.serve(s.DB.Within(ctx, store), store))
	}
}

func (s *Sender) report(store string, err error) {
	if err != nil && !s.isStopped() {
		s.Log.Warn("notices cannot be sent for now", "store", store, "error", err)
	}
}

func (s *Sender) isStopped() bool {
	select {
	case <-s.stopped:
		return true
	default:
		return false
	}
}

// serve starts what is due for one store. It only reads while nothing is.
func (s *Sender) serve(ctx context.Context, store string) error {
	lasting := context.WithoutCancel(ctx)
	var newest []int64
	var all []Recipient
	err := s.DB.LookUp(lasting, func(tx *db.Tx) (err error) {
		tx.Fetch(db.Into(&newest, db.ScanOne[int64]), selectNewest, tx.Store)
		all, err = Recipients(tx)
		return err
	})
	if err != nil {
		return err
	}
	if s.Webhook != nil && !slices.ContainsFunc(all, func(r Recipient) bool { return r.Name == s.Webhook.name }) {
		// Its first turn enrols it.
		all = append(all, Recipient{Name: s.Webhook.name, told: -1})
	}
	var events []Event
	for _, stored := range all {
		r, isOurs := s.reached(stored)
		if !isOurs {
			continue
		}
		events = append(events, r.Events...)
		if r.told < newest[0] && time.Now().After(r.busyUntil) {
			s.begin(job{store, r.Name}, func() error { return s.drain(lasting, r.Name) })
		}
	}
	if last := s.sweeps[store]; !s.isStopped() && (time.Since(last.at) > sweepEvery || !slices.Equal(events, last.events)) {
		if s.begin(job{store: store}, func() error { return s.Sweep(ctx, events) }) {
			s.sweeps[store] = lastSweep{time.Now(), events}
		}
	}
	return nil
}

// reached returns the recipient with all that it wants, and whether this process has a channel to it.
func (s *Sender) reached(r Recipient) (_ Recipient, isOurs bool) {
	if s.Webhook != nil && r.Name == s.Webhook.name {
		r.Choice = Choice{Events: s.Webhook.Events, AllRights: true}
		return r, true
	}
	return r, s.Mail != nil && r.Address != "" && !r.HasLapsed()
}

// begin gives each job a goroutine, so that a channel which hangs delays no other.
func (s *Sender) begin(j job, work func() error) (began bool) {
	if _, isBusy := s.busy.LoadOrStore(j, true); isBusy {
		return false
	}
	s.running.Go(func() {
		defer s.busy.Delete(j)
		s.report(j.store, work())
	})
	return true
}

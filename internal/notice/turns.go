package notice

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

const (
	sendTimeout = 10 * time.Second
	// leaseLasts outlasts a try, so that only a process that has died loses its lease.
	leaseLasts = 2 * sendTimeout
	maxPause   = 5 * time.Minute
	// maxRejections of one message let the later ones pass it.
	maxRejections = 8
)

// A turn is the right to send one recipient one message.
type turn struct {
	to      Recipient
	lease   string
	notices []Notice
	upTo    int64
}

// drain sends until the recipient has heard all, has failed, or is another process's.
func (s *Sender) drain(ctx context.Context, name string) error {
	for {
		var t *turn
		err := s.DB.Write(ctx, func(tx *db.Tx) (err error) {
			t, err = s.take(tx, name)
			return err
		})
		if err != nil || t == nil {
			return err
		}
		failure := s.send(ctx, t.to, t.notices)
		if failure != nil {
			s.Log.Warn("a notice was not delivered", "to", name, "notices", len(t.notices), "error", failure)
		}
		err = s.DB.Write(ctx, func(tx *db.Tx) error {
			t.end(tx, failure)
			return nil
		})
		if err != nil || failure != nil || s.isStopped() {
			return err
		}
	}
}

// take returns nil if there is nothing for this process to send now.
func (s *Sender) take(tx *db.Tx, name string) (*turn, error) {
	if s.Webhook != nil && name == s.Webhook.name {
		enrol(tx, name, s.started)
	}
	stored, err := Find(tx, name)
	if err != nil || stored == nil {
		return nil, err
	}
	r, isOurs := s.reached(*stored)
	if !isOurs || time.Now().Before(r.busyUntil) {
		return nil, nil
	}
	waiting, err := noticesAfter(tx, r.told)
	if err != nil {
		return nil, err
	}
	t := &turn{to: r, lease: rand.Text()}
	if t.notices, t.upTo = nextMessage(r, waiting, s.isStopped()); t.notices == nil {
		tx.Do("UPDATE mcp_recipients SET told = ? WHERE store_id = ? AND name = ?", t.upTo, tx.Store, name)
		return nil, nil
	}
	tx.Do("UPDATE mcp_recipients SET lease = ?, busy_until = ? WHERE store_id = ? AND name = ?", t.lease, time.Now().Add(leaseLasts), tx.Store, name)
	return t, nil
}

// end gives the lease back, and says when the next try may be.
func (t *turn) end(tx *db.Tx, failure error) {
	told, failures, next := t.upTo, int64(0), time.Time{}
	if failure != nil {
		told, failures, next = t.to.told, t.to.failures+1, time.Now().Add(pauseAfter(failure, t.to.failures))
	}
	if refused, ok := errors.AsType[*refusal](failure); ok && refused.isOfMessage() && failures >= maxRejections {
		told, failures = t.upTo, 0
	}
	tx.Do("UPDATE mcp_recipients SET told = ?, failures = ?, busy_until = ?, lease = '' WHERE store_id = ? AND name = ? AND lease = ?",
		told, failures, next, tx.Store, t.to.Name, t.lease)
	noteTry(tx, t.to.Name, failure)
}

func pauseAfter(failure error, earlier int64) time.Duration {
	if refused, ok := errors.AsType[*refusal](failure); ok && refused.wait > 0 {
		return refused.wait
	}
	return min(time.Second<<min(earlier, 10), maxPause)
}

var errSilent = errors.New("it did not answer within 10 seconds")

func (s *Sender) send(ctx context.Context, to Recipient, notices []Notice) (err error) {
	m := message{notices, s.Console(ctx)}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	if to.Address == "" {
		err = s.Webhook.send(ctx, m)
	} else {
		err = s.Mail.message(ctx, to.Address, m)
	}
	if err != nil && ctx.Err() != nil {
		return errSilent
	}
	return err
}

// Test sends a notice at once, to an address or with none to the webhook, and keeps how that went.
func (s *Sender) Test(ctx context.Context, name, address string) (failure, err error) {
	test := Notice{Event: "test", Headline: "This is a test notice from the agent console.", Text: "Notices reach you here.", Place: "notices"}
	failure = s.send(context.WithoutCancel(ctx), Recipient{Choice: Choice{Address: address}}, []Notice{test})
	return failure, s.DB.Write(ctx, func(tx *db.Tx) error {
		enrol(tx, name, s.started)
		noteTry(tx, name, failure)
		return nil
	})
}

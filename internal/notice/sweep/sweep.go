// Package sweep finds the notices that time brings about, and no transaction:
// a write that is still in doubt, a key that expires soon, and the daily digest.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/notice"
)

const (
	day = 24 * time.Hour
	// doubtAfter leaves the server time to settle a write by itself.
	doubtAfter = 10 * time.Minute
	// horizon is shorter than the outbox's memory, so that nothing is told twice.
	horizon = notice.Kept / 2
)

// A Sweep looks at one store at one moment.
type Sweep struct {
	Admin *admin.Admin
	Now   time.Time
	// Zone returns the shop's.
	Zone func() *time.Location
}

// Run adds the notices of these events, each once. It writes only if there is news.
func (s Sweep) Run(ctx context.Context, events []notice.Event) error {
	finders := map[notice.Event]func(context.Context) ([]notice.Notice, error){
		notice.InDoubt: s.doubts, notice.KeyExpiring: s.expiringKeys, notice.Digest: s.digest,
	}
	var faults []error
	for _, event := range notice.Events {
		if find := finders[event]; find != nil && slices.Contains(events, event) {
			found, err := find(ctx)
			if err == nil {
				err = s.add(ctx, found)
			}
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
}

func (s Sweep) add(ctx context.Context, found []notice.Notice) error {
	news, err := s.news(ctx, found...)
	if err != nil || len(news) == 0 {
		return err
	}
	return s.Admin.Trail.DB().Write(ctx, func(tx *db.Tx) error {
		notice.Add(tx, news...)
		return nil
	})
}

func (s Sweep) news(ctx context.Context, found ...notice.Notice) (news []notice.Notice, err error) {
	if len(found) == 0 {
		return nil, nil
	}
	err = s.Admin.Trail.DB().LookUp(ctx, func(tx *db.Tx) error {
		news, err = notice.News(tx, found...)
		return err
	})
	return news, err
}

func (s Sweep) doubts(ctx context.Context) (found []notice.Notice, err error) {
	scan := func(row db.Row) (notice.Notice, error) {
		var id int64
		var tool, caller, summary string
		err := row.Scan(&id, &tool, &caller, &summary)
		return notice.Notice{
			Event: notice.InDoubt, Cause: fmt.Sprint(id), Place: fmt.Sprint("activity/", id), Until: s.Now.Add(horizon), Text: summary,
			Headline: fmt.Sprintf("Check a change: the store has not said whether it carried out %s for %s.", tool, caller),
		}, err
	}
	err = s.Admin.Trail.DB().Read(ctx, func(tx *db.Tx) error {
		found, err = db.All(tx, scan, "SELECT id, tool, caller, summary FROM mcp_audit"+tx.Hint("mcp_audit_outcome_idx")+
			" WHERE store_id = ? AND kind = 'write' AND outcome = 'unknown' AND called_at > ? AND called_at < ? AND "+isNoPlan+" ORDER BY id",
			tx.Store, s.Now.Add(-horizon), s.Now.Add(-doubtAfter), planSubjects)
		return err
	})
	return found, err
}

func (s Sweep) expiringKeys(ctx context.Context) (found []notice.Notice, err error) {
	keys, err := s.Admin.Keyring.Keys(ctx)
	for _, key := range keys {
		// A key that was made for a few days is not worth a warning on its first.
		warning := min(horizon, key.ExpiresAt.Sub(key.CreatedAt)/4)
		if key.IsGrant() || key.Status() != auth.Active || key.ExpiresAt.Sub(s.Now) > warning {
			continue
		}
		found = append(found, notice.Notice{
			Event: notice.KeyExpiring, Cause: fmt.Sprint(key.Name, " ", key.ExpiresAt.Unix()), Place: "agents/" + key.CallerID(), Until: key.ExpiresAt,
			Headline: fmt.Sprintf("The key of %s expires on %s.", key.Name, key.ExpiresAt.In(s.Zone()).Format("2 January at 15:04 MST")),
			Text:     "After that, the agent can no longer reach the shop.",
		})
	}
	return found, err
}

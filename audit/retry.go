package audit

import (
	"errors"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// answerWait is how long a caller's answer waits for its outcome to be stored.
const answerWait = 5 * time.Second

// Finish runs write, which stores the outcome of a pending row, until it gets
// through or the row's deadline passes. It returns after a few seconds at most,
// and goes on in the background; Close waits for that.
func (t *Trail) Finish(row Row, write func() error) {
	if err := retry(time.Now().Add(answerWait), write); err != nil {
		t.FinishLater(row, write)
	}
}

// FinishLater is Finish, all in the background.
func (t *Trail) FinishLater(row Row, write func() error) {
	t.background.Go(func() {
		if err := retry(row.Deadline, write); err != nil {
			t.log.Error("an outcome is missing from the trail", "tool", row.Tool, "row", row.ID, "outcome", row.Outcome, "error", err)
		}
	})
}

func retry(giveUp time.Time, write func() error) error {
	for wait := 50 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		err := write()
		if err == nil || errors.Is(err, db.ErrClosed) || time.Now().Add(wait).After(giveUp) {
			return err
		}
		time.Sleep(wait)
	}
}

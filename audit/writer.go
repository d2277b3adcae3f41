package audit

import (
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// PendingFor is how long a row may stay pending: a store call, the wait for
// the trail on either side of it, and room for clocks that differ.
const PendingFor = 90 * time.Second

// A Writer adds and seals the rows of one transaction, in a statement for each of the two.
type Writer struct {
	tx   *db.Tx
	head link
	ids  []int64
	// added and sealed wait for Flush.
	added, sealed [][]any
}

// NewWriter queues the reads that it needs, so wait for the transaction before
// using it. It can add up to newRows.
func NewWriter(tx *db.Tx, newRows int) *Writer {
	w := &Writer{tx: tx}
	fetchHead(tx, &w.head)
	tx.FetchIDs("mcp_audit", newRows, &w.ids)
	return w
}

// NextID returns that of the next row to be added.
func (w *Writer) NextID() int64 { return w.ids[0] }

// Begin adds a write's row as pending. Seal gives it its outcome.
func (w *Writer) Begin(r *Row) {
	w.number(r)
	r.Outcome = Pending
	// Both databases keep microseconds, and the hash must match what is stored.
	r.Deadline = time.Now().Add(PendingFor).Truncate(time.Microsecond)
	r.tidy()
	w.insert(r)
}

// Add adds a write's row that already has its outcome.
func (w *Writer) Add(r *Row) {
	w.number(r)
	w.link(r)
	w.insert(r)
}

// Seal stores the outcome of a row. The caller has seen, in this transaction, that it is not sealed yet.
func (w *Writer) Seal(r *Row) {
	w.link(r)
	w.sealed = append(w.sealed, r.outcomeValues())
}

func (w *Writer) number(r *Row) {
	r.ID, w.ids = w.ids[0], w.ids[1:]
	r.Kind, r.form = KindWrite, currentForm
}

func (w *Writer) link(r *Row) {
	r.tidy()
	if r.Outcome != Unknown || r.form == 1 {
		r.Deadline, r.Clues = time.Time{}, ""
	}
	r.chainSeq, r.chainPrev = w.head.seq+1, w.head.id
	r.ChainHash = r.digest(w.head.hash)
	w.head = link{id: r.ID, seq: r.chainSeq, hash: r.ChainHash}
}

const (
	outcomeColumns = "id outcome detail reason duration_ms answer deadline records customer parts clues chain_seq chain_prev chain_hash"
	callColumns    = ` store_id tool arguments called_at kind caller transport client approval_id approved_by idempotency_key
		call_hash request_hash subject form summary record profile parent_id undoes mask footprint`
)

func (r *Row) outcomeValues() []any {
	return []any{
		r.ID, r.Outcome, nullable(r.Detail), r.Reason, r.DurationMS, r.Answer, r.Deadline,
		encodeRecords(r.Records), r.Customer, r.Values.encode(), r.Clues, r.chainSeq, r.chainPrev, r.ChainHash,
	}
}

func (w *Writer) insert(r *Row) {
	w.added = append(w.added, append(r.outcomeValues(),
		w.tx.Store, r.Tool, db.JSON(r.Arguments), r.CalledAt, string(r.Kind), r.Caller, r.Transport, r.Client,
		r.ApprovalID, r.ApprovedBy, r.IdempotencyKey, r.CallHash, r.RequestHash, r.Subject,
		r.form, r.Summary, r.Record, r.Profile, r.ParentID, r.Undoes, r.Mask, r.Footprint,
	))
}

// Flush queues the rows on the transaction.
func (w *Writer) Flush() {
	w.tx.Insert("mcp_audit", outcomeColumns+callColumns, w.added...)
	w.tx.Update("mcp_audit", outcomeColumns, w.sealed...)
	w.added, w.sealed = nil, nil
}

// SealAll seals the rows that meet an SQL condition and are not sealed yet, at most a batch.
// finish may give each its outcome.
func SealAll(tx *db.Tx, finish func(*Row), condition string, args ...any) error {
	w := NewWriter(tx, 0)
	rows, err := FindRows(tx, "kind = 'write' AND chain_seq = 0 AND "+condition+" ORDER BY id LIMIT ?", append(args, batchSize)...)
	for i := range rows {
		finish(&rows[i])
		w.Seal(&rows[i])
	}
	w.Flush()
	return err
}

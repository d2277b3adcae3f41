package audit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// Completed writes form one hash chain for each store, in the order they
// completed. What goes into a hash is part of the stored format.

// currentForm is the form of new rows. Form 2 adds the summary, the record, the
// profile, the parent and the undone row to the hash, and takes the answer by its own hash.
const currentForm = 2

func scanLink(rows *sql.Rows) (db.Link, error) {
	var l db.Link
	err := rows.Scan(&l.ID, &l.Seq, &l.Hash)
	return l, err
}

// Head returns the chain's last link, which is zero in an empty chain.
func Head(tx *db.Tx) (db.Link, error) {
	if tx.ChainHead != nil {
		return *tx.ChainHead, nil
	}
	last, err := db.First(tx, scanLink, `SELECT id, chain_seq, chain_hash FROM mcp_audit
		WHERE store_id = ? AND kind = 'write' AND chain_seq > 0 ORDER BY chain_seq DESC`, tx.Store)
	if last == nil {
		return db.Link{}, err
	}
	return *last, nil
}

// Seal stores a row's outcome and links it. A row is sealed once: if that has
// been done, r.ChainHash is left empty.
func Seal(tx *db.Tx, r *Row) error {
	previous, err := Head(tx)
	if err != nil {
		return err
	}
	r.tidy()
	if r.Outcome != Unknown || r.form < currentForm {
		r.Deadline = time.Time{}
	}
	r.chainSeq, r.chainPrev = previous.Seq+1, previous.ID
	r.ChainHash = r.digest(previous.Hash)
	changed, err := tx.Exec(`UPDATE mcp_audit SET outcome = ?, detail = ?, reason = ?, duration_ms = ?, approval_id = ?, answer = ?,
		deadline = ?, chain_seq = ?, chain_prev = ?, chain_hash = ? WHERE id = ? AND store_id = ? AND chain_seq = 0`,
		string(r.Outcome), nullable(r.Detail), r.Reason, r.DurationMS, r.ApprovalID, r.Answer,
		db.Time(r.Deadline), r.chainSeq, r.chainPrev, r.ChainHash, r.ID, tx.Store)
	if changed == 0 {
		r.ChainHash = ""
	} else {
		tx.ChainHead = &db.Link{ID: r.ID, Seq: r.chainSeq, Hash: r.ChainHash}
	}
	return err
}

// digest hashes a row as it was sealed. A person may later settle an unknown
// outcome; that act is a row of its own.
func (r *Row) digest(previous string) string {
	outcome := r.Outcome
	if r.ResolvedBy != "" {
		outcome = Unknown
	}
	b := make([]byte, 0, 512)
	for _, n := range []int64{r.chainSeq, r.chainPrev, r.ID, r.CalledAt.UnixMicro(), r.Deadline.UnixMicro(), r.DurationMS, r.ApprovalID} {
		b = append(strconv.AppendInt(b, n, 10), ',')
	}
	for _, s := range []string{
		previous, r.Tool, string(outcome), r.Detail, r.Caller, r.Transport, r.Client, r.Reason,
		r.ApprovedBy, r.IdempotencyKey, r.CallHash, r.RequestHash, r.Subject, r.hashedAnswer(),
	} {
		b = appendText(b, 's', s)
	}
	b = appendArguments(b, r.Arguments)
	sum := sha256.Sum256(r.appendSecondForm(b))
	return hex.EncodeToString(sum[:])
}

// prunedPrefix starts the hash that stands for an old answer. No JSON starts so.
const prunedPrefix = "sha256:"

// AnswerIsPruned reports whether only the answer's hash is left.
func (r *Row) AnswerIsPruned() bool { return strings.HasPrefix(r.Answer, prunedPrefix) }

// hashedAnswer is the same before and after pruning.
func (r *Row) hashedAnswer() string {
	if r.form < currentForm || r.Answer == "" || r.AnswerIsPruned() {
		return r.Answer
	}
	sum := sha256.Sum256([]byte(r.Answer))
	return prunedPrefix + hex.EncodeToString(sum[:])
}

// appendSecondForm adds nothing for a row of form 1, unless somebody has since
// filled in a column that such a row cannot have.
func (r *Row) appendSecondForm(b []byte) []byte {
	if r.form == 1 && r.Summary+r.Record+r.Profile == "" && r.ParentID == 0 && r.Undoes == 0 {
		return b
	}
	for _, n := range []int64{r.form, r.ParentID, r.Undoes} {
		b = strconv.AppendInt(append(b, ','), n, 10)
	}
	for _, s := range []string{r.Summary, r.Record, r.Profile} {
		b = appendText(b, 's', s)
	}
	return b
}

func appendText(b []byte, tag byte, s string) []byte {
	return append(append(strconv.AppendInt(append(b, tag), int64(len(s)), 10), ':'), s...)
}

// appendArguments hashes the value, not its text, which PostgreSQL rewrites.
func appendArguments(b []byte, arguments json.RawMessage) []byte {
	dec := json.NewDecoder(bytes.NewReader(arguments))
	dec.UseNumber()
	var v any
	if !json.Valid(arguments) || dec.Decode(&v) != nil {
		return appendText(b, '!', string(arguments))
	}
	return appendValue(b, v)
}

func appendValue(b []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		return appendText(b, 's', v)
	case json.Number:
		if exact, ok := new(big.Rat).SetString(string(v)); ok {
			return appendText(b, 'n', exact.RatString())
		}
		return appendText(b, 'n', string(v))
	case bool:
		return strconv.AppendBool(b, v)
	case []any:
		b = append(b, '[')
		for _, item := range v {
			b = appendValue(b, item)
		}
		return append(b, ']')
	case map[string]any:
		b = append(b, '{')
		for _, key := range slices.Sorted(maps.Keys(v)) {
			b = appendValue(appendText(b, 's', key), v[key])
		}
		return append(b, '}')
	}
	return append(b, '0')
}

const batchSize = 500

// adopt links the rows that GoCommerce's own module wrote, which name no caller.
func (t *Trail) adopt(ctx context.Context) error {
	for ctx.Err() == nil {
		var rows []Row
		err := t.db.Read(ctx, func(tx *db.Tx) (err error) {
			rows, err = db.All(tx, scanRow, "SELECT "+rowColumns+` FROM mcp_audit
				WHERE store_id = ? AND kind = 'write' AND chain_seq = 0 AND caller = '' ORDER BY id LIMIT ?`, tx.Store, batchSize)
			return err
		})
		if err != nil || len(rows) == 0 {
			return err
		}
		if err := t.db.Write(ctx, func(tx *db.Tx) error { return sealAll(tx, rows) }); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func sealAll(tx *db.Tx, rows []Row) error {
	for i := range rows {
		if err := Seal(tx, &rows[i]); err != nil {
			return err
		}
	}
	return nil
}

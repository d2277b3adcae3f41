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
	"time"
)

// Completed writes form one hash chain for each store, in the order they
// completed. What goes into a hash is part of the stored format.

// A link is a row's place in the chain.
type link struct {
	id, seq int64
	hash    string
}

func scanLink(rows *sql.Rows) (link, error) {
	var l link
	err := rows.Scan(&l.id, &l.seq, &l.hash)
	return l, err
}

func head(t *tx) (link, error) {
	if t.head != nil {
		return *t.head, nil
	}
	last, err := first(t, scanLink, `SELECT id, chain_seq, chain_hash FROM mcp_audit
		WHERE store_id = ? AND kind = 'write' AND chain_seq > 0 ORDER BY chain_seq DESC`, t.store)
	if last == nil {
		return link{}, err
	}
	return *last, nil
}

// seal stores a row's outcome and links it. A row is sealed once: if another
// process has done it, r.ChainHash is left empty.
func seal(t *tx, r *Row) error {
	previous, err := head(t)
	if err != nil {
		return err
	}
	r.deadline, r.chainSeq, r.chainPrev = time.Time{}, previous.seq+1, previous.id
	r.ChainHash = r.digest(previous.hash)
	changed, err := t.exec(`UPDATE mcp_audit SET outcome = ?, detail = ?, reason = ?, duration_ms = ?, approval_id = ?, answer = ?,
		deadline = NULL, chain_seq = ?, chain_prev = ?, chain_hash = ? WHERE id = ? AND store_id = ? AND chain_seq = 0`,
		string(r.Outcome), nullable(r.Detail), r.Reason, r.DurationMS, r.ApprovalID, r.Answer,
		r.chainSeq, r.chainPrev, r.ChainHash, r.ID, t.store)
	if changed == 0 {
		r.ChainHash = ""
	} else {
		t.head = &link{r.ID, r.chainSeq, r.ChainHash}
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
	for _, n := range []int64{r.chainSeq, r.chainPrev, r.ID, r.CalledAt.UnixMicro(), r.deadline.UnixMicro(), r.DurationMS, r.ApprovalID} {
		b = append(strconv.AppendInt(b, n, 10), ',')
	}
	for _, s := range []string{
		previous, r.Tool, string(outcome), r.Detail, r.Caller, r.Transport, r.Client, r.Reason,
		r.ApprovedBy, r.IdempotencyKey, r.CallHash, r.RequestHash, r.Subject, r.Answer,
	} {
		b = appendText(b, 's', s)
	}
	sum := sha256.Sum256(appendArguments(b, r.Arguments))
	return hex.EncodeToString(sum[:])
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
		err := t.read(ctx, func(tx *tx) (err error) {
			rows, err = all(tx, scanRow, "SELECT "+rowColumns+` FROM mcp_audit
				WHERE store_id = ? AND kind = 'write' AND chain_seq = 0 AND caller = '' ORDER BY id LIMIT ?`, tx.store, batchSize)
			return err
		})
		if err != nil || len(rows) == 0 {
			return err
		}
		if err := t.write(ctx, func(tx *tx) error { return sealAll(tx, rows) }); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func sealAll(t *tx, rows []Row) error {
	for i := range rows {
		if err := seal(t, &rows[i]); err != nil {
			return err
		}
	}
	return nil
}

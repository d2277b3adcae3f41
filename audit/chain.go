package audit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// Completed writes form one hash chain for each store, in the order they
// completed. What goes into a hash is part of the stored format.

// A link is a row's place in the chain.
type link struct {
	id, seq int64
	hash    string
}

// fetchHead queues the read of the last link, which is zero in an empty chain.
func fetchHead(tx *db.Tx, head *link) {
	tx.Fetch(func(row db.Row) error { return row.Scan(&head.id, &head.seq, &head.hash) }, `SELECT id, chain_seq, chain_hash
		FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND chain_seq > 0 ORDER BY chain_seq DESC LIMIT 1`, tx.Store)
}

// Length returns how many rows the chain has.
func (t *Trail) Length(ctx context.Context) (int64, error) {
	var head link
	err := t.db.LookUp(ctx, func(tx *db.Tx) error {
		fetchHead(tx, &head)
		return nil
	})
	return head.seq, err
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
		previous, r.Tool, outcome, r.Detail, r.Caller, r.Transport, r.Client, r.Reason,
		r.ApprovedBy, r.IdempotencyKey, r.CallHash, r.RequestHash, r.Subject, r.hashedAnswer(),
	} {
		b = appendText(b, 's', s)
	}
	b = appendArguments(b, r.Arguments)
	sum := sha256.Sum256(r.appendLaterForms(b))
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

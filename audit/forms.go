package audit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
)

// A form says what a row's hash covers. Rows keep the form that they were written in.
//
//   - Form 1 covers the call and its outcome.
//   - Form 2 adds the summary, the record, the profile, the parent and the undone
//     row, and takes the answer by its own hash.
//   - Form 3 adds the records that the row is about, and its Values.
const currentForm = 3

// appendLaterForms adds nothing that a row's own form lacks, unless somebody has
// since filled in a column that such a row cannot have.
func (r *Row) appendLaterForms(b []byte) []byte {
	records, values := encodeRecords(r.Records), r.Values.encode()
	hasThird := r.form >= 3 || records+values != ""
	hasSecond := r.form != 1 || r.Summary+r.Record+r.Profile != "" || r.ParentID != 0 || r.Undoes != 0
	if hasSecond {
		for _, n := range []int64{r.form, r.ParentID, r.Undoes} {
			b = strconv.AppendInt(append(b, ','), n, 10)
		}
		for _, s := range []string{r.Summary, r.Record, r.Profile} {
			b = appendText(b, 's', s)
		}
	}
	if hasThird {
		b = appendText(appendText(b, 's', records), 's', values)
	}
	return b
}

// prunedPrefix starts the hash that stands for an old answer. No JSON starts so.
const prunedPrefix = "sha256:"

// AnswerIsPruned reports whether only the answer's hash is left.
func (r *Row) AnswerIsPruned() bool { return strings.HasPrefix(r.Answer, prunedPrefix) }

// hashedAnswer is the same before and after pruning.
func (r *Row) hashedAnswer() string {
	if r.form < 2 || r.Answer == "" || r.AnswerIsPruned() {
		return r.Answer
	}
	sum := sha256.Sum256([]byte(r.Answer))
	return prunedPrefix + hex.EncodeToString(sum[:])
}

// adopt links the rows that GoCommerce's own module wrote, which name no caller.
func (t *Trail) adopt(ctx context.Context) error {
	return t.sealWhere(ctx, func(*Row) {}, "caller = ''")
}

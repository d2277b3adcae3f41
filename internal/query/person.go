package query

import "context"

// The bounds of a person's answer, which no model's context has to hold.
const (
	MaxPersonRows  = 1_000_000
	maxPersonBytes = 64 << 20
)

type personKey struct{}

// ForPerson marks a call whose answer goes to take, long and without tags, and not into the tool's result.
func ForPerson(ctx context.Context, take func(*Answer)) context.Context {
	return context.WithValue(ctx, personKey{}, take)
}

// RunFor is Run, but for a call that ForPerson has marked it returns an answer without its rows.
func (cs *Copies) RunFor(ctx context.Context, r Request) (*Answer, error) {
	take, isForPerson := ctx.Value(personKey{}).(func(*Answer))
	// A lookup has parameters, and its tool needs the rows.
	if !isForPerson || r.Parameters != nil {
		return cs.Run(ctx, r)
	}
	r.MaxRows, r.MaxBytes, r.MarksPublic = MaxPersonRows, maxPersonBytes, false
	answer, err := cs.Run(ctx, r)
	if err != nil {
		return nil, err
	}
	take(answer)
	return &Answer{Columns: answer.Columns, Rows: [][]any{}, More: answer.More, AsOf: answer.AsOf}, nil
}

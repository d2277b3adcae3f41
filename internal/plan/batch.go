package plan

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/inflight"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Batch is many calls of one tool.
type Batch struct {
	Tool *registry.Tool
	// Rows are the plans of the calls. A batch's Effects are theirs.
	Rows []*Plan
	// Faults are those of the rows that have no plan, or that clash with another.
	Faults []RowFault
	// Selected has what a select gave, to be kept with an approval.
	Selected []byte
}

// A Row is one call of a batch.
type Row struct {
	// Number counts from 1. Label is the first value that a select gave, or "".
	Number int    `json:"number"`
	Label  string `json:"label,omitempty"`
	// Key is the same for rows with the same arguments.
	Key string `json:"key"`
}

// A RowCall is a row with its checked arguments.
type RowCall struct {
	Row
	Args, Sent map[string]any
}

// A RowFault says why a row refuses its batch.
type RowFault struct {
	Row
	Err error
}

// Target is the tool whose policy and steps the plan follows.
func (p *Plan) Target() *registry.Tool {
	if p.Batch != nil {
		return p.Batch.Tool
	}
	return p.Tool
}

// Calls returns the plans of a batch's rows, or else the plan itself.
func (p *Plan) Calls() []*Plan {
	if p.Batch != nil {
		return p.Batch.Rows
	}
	return []*Plan{p}
}

// Call returns the plan that made the effect: in a batch, its row's.
func (e *Effect) Call() *Plan { return e.plan }

// MakeBatch plans each row as a call of tool, and joins the plans. An error for which
// isOfRow holds is that row's fault. Any other ends the planning.
func MakeBatch(ctx context.Context, store Store, call Call, tool *registry.Tool, rows []RowCall, isOfRow func(error) bool) (*Plan, error) {
	store = newNarrowStore(store)
	p := newBatch(ctx, store, call, tool)
	lookups := newReadCache()
	lookups.keepsText = true
	plans, errs := make([]*Plan, len(rows)), make([]error, len(rows))
	var effects atomic.Int64
	planRow := func(i int) error {
		row := p.newRow(rows[i])
		row.lookups = lookups
		if errs[i] = row.planRow(ctx, store); errs[i] != nil && !isOfRow(errs[i]) {
			return errs[i]
		}
		total := int(effects.Add(int64(len(row.Effects))))
		if total > MaxEffects {
			return TooLargeError{"changes"}
		}
		plans[i] = row
		return inflight.MakeRoom(ctx, total)
	}
	if err := inflight.Wide(ctx, func() error { return sideBySide(len(rows), planRow) }); err != nil {
		return nil, err
	}
	for i, row := range plans {
		if errs[i] != nil {
			p.Batch.Faults = append(p.Batch.Faults, RowFault{row.Row, errs[i]})
		} else {
			p.Batch.Rows = append(p.Batch.Rows, row)
		}
	}
	p.reads.dropUnread()
	p.joinRows()
	p.Batch.Faults = append(p.Batch.Faults, p.clashes()...)
	return p, nil
}

func newBatch(ctx context.Context, store Store, call Call, tool *registry.Tool) *Plan {
	p := newPlan(ctx, store, call)
	p.Batch = &Batch{Tool: tool}
	// Most rows do not keep their lookups, so what an effect takes from one is stored as a read.
	p.reads.storesAll = true
	return p
}

func (p *Plan) newRow(call RowCall) *Plan {
	row := &Plan{Call: p.Call, Row: call.Row, Currency: p.Currency, concealed: p.concealed, reads: p.reads}
	row.Tool, row.Args, row.Sent, row.Without = p.Batch.Tool, call.Args, call.Sent, nil
	row.Scope = row.newScope()
	return row
}

func (p *Plan) planRow(ctx context.Context, store Store) error {
	if err := p.lookUpAll(ctx, store); err != nil {
		return LookupError{err}
	}
	err := p.planSteps(ctx, store)
	p.lookups = nil
	p.dropUnneeded()
	return err
}

// dropUnneeded frees what a row has no more use for, once it is planned.
func (p *Plan) dropUnneeded() {
	if p.needsLookups() {
		return
	}
	p.Scope = nil
	if jsonvalue.Equal(p.Args, p.Sent) {
		p.Args = p.Sent
	}
}

// needsLookups reports whether anything reads a row's lookups once its requests are made.
func (p *Plan) needsLookups() bool {
	return p.Tool.Guarded() || slices.ContainsFunc(p.Tool.Steps, func(s registry.Step) bool { return s.IsLate() })
}

// rowsInWave is how many rows of several steps are made before the next begin,
// so that a batch which stops leaves few of them half made.
const rowsInWave = 32

// joinRows numbers the rows' effects, and puts them in the order of sending.
func (p *Plan) joinRows() {
	tool, wave := p.Batch.Tool, MaxEffects
	switch {
	case tool.JudgesLookups():
		wave = 1
	case len(tool.Steps) > 1:
		wave = rowsInWave
	}
	for i, row := range p.Batch.Rows {
		row.offset = len(p.Effects)
		for _, e := range row.Effects {
			e.Seq, e.Step = e.Seq+row.offset, e.Step+i/wave*len(tool.Steps)
		}
		p.Effects = append(p.Effects, row.Effects...)
	}
	p.size = len(p.Effects)
	slices.SortStableFunc(p.Effects, func(a, b *Effect) int { return cmp.Compare(a.Step, b.Step) })
}

// LookUpAgain returns a row with its lookups as they are now, and no effects.
func (p *Plan) LookUpAgain(ctx context.Context, store Store) (*Plan, error) {
	fresh := &Plan{Call: p.Call, Row: p.Row, Currency: p.Currency}
	fresh.Scope = fresh.newScope()
	if err := fresh.lookUpInWaves(ctx, store); err != nil {
		return nil, LookupError{err}
	}
	return fresh, nil
}

// A storedBatch is a part of the format of storedPlan.
type storedBatch struct {
	Tool string `json:"tool"`
	// Behaviour is that of the tool's file.
	Behaviour string      `json:"behaviour"`
	Rows      []storedRow `json:"rows"`
}

type storedRow struct {
	Row
	Args    jsonvalue.Object `json:"args"`
	Sent    jsonvalue.Object `json:"sent,omitempty"`
	Lookups jsonvalue.Object `json:"lookups,omitempty"`
	Locks   Locks            `json:"locks,omitempty"`
	Effects []storedEffect   `json:"effects"`
}

// forStoring is nil if b is.
func (b *Batch) forStoring() *storedBatch {
	if b == nil {
		return nil
	}
	stored := &storedBatch{Tool: b.Tool.Name, Behaviour: b.Tool.Behaviour}
	for _, row := range b.Rows {
		kept := storedRow{Row: row.Row, Args: row.Args, Locks: row.lookupLocks, Effects: row.requests}
		if row.needsLookups() {
			kept.Sent, kept.Lookups = row.Sent, row.Lookups()
		}
		stored.Rows = append(stored.Rows, kept)
	}
	return stored
}

func (p *Plan) resumeRows(ctx context.Context, store Store, stored *storedPlan) error {
	tool := p.Batch.Tool
	if stored.Batch.Behaviour != tool.Behaviour {
		if !tool.IsAsReleased() {
			return ErrOtherSteps
		}
		p.Batch.Tool = tool.OnlySteps()
	}
	var effects int
	for _, row := range stored.Batch.Rows {
		effects += len(row.Effects)
	}
	if err := inflight.MakeRoom(ctx, effects); err != nil {
		return err
	}
	p.Batch.Rows = make([]*Plan, len(stored.Batch.Rows))
	err := sideBySide(len(p.Batch.Rows), func(i int) error {
		kept := stored.Batch.Rows[i]
		row := p.newRow(RowCall{kept.Row, kept.Args, kept.Sent})
		row.lookupLocks, p.Batch.Rows[i] = kept.Locks, row
		defer row.dropUnneeded()
		return row.resume(ctx, store, kept.Lookups, kept.Effects, stored.Mask)
	})
	if err == nil {
		p.joinRows()
	}
	return err
}

// A narrowStore lets only Concurrency requests through at once, however many each row makes.
type narrowStore struct {
	Store
	places chan struct{}
}

func newNarrowStore(store Store) narrowStore {
	return narrowStore{store, make(chan struct{}, Concurrency)}
}

func (s narrowStore) Read(ctx context.Context, contract *registry.Contract, input map[string]any) (service.Reply, error) {
	s.places <- struct{}{}
	defer func() { <-s.places }()
	return s.Store.Read(ctx, contract, input)
}

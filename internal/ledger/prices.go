package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// codeGroup is the price_group of a use that is a discount code. Its amount is its depth.
const codeGroup = "code"

// priceFacts are what agents of any profile have done to prices.
type priceFacts struct {
	wanted map[time.Duration]*wantedPrices
	// moves are newest first.
	moves   map[priceKey][]use
	deepest map[time.Duration]*policy.Deepest
	// added are the uses of this group.
	added []use
}

type wantedPrices struct {
	groups      set[string]
	cuts, codes bool
}

type priceKey struct {
	per   time.Duration
	group string
}

func (f *priceFacts) need(c policy.Charge) {
	if f.wanted == nil {
		f.wanted = map[time.Duration]*wantedPrices{}
	}
	w := cmp.Or(f.wanted[c.Counter.Per], new(wantedPrices))
	f.wanted[c.Counter.Per] = w
	w.cuts, w.codes = w.cuts || c.Stack == policy.OnCuts, w.codes || c.Stack == policy.OnCodes
	if c.Price != nil {
		w.groups.add(c.PriceGroup())
	}
}

// fromUnaided selects the uses that no person has approved, and that are neither undone nor an undo.
const fromUnaided = ` FROM mcp_usage u JOIN mcp_audit a ON a.id = u.audit_id LEFT JOIN mcp_changes c ON c.audit_id = u.audit_id
	WHERE u.store_id = ? AND u.used_at > ? AND u.price_group <> '' AND a.approved_by = '' AND a.undoes = 0 AND coalesce(c.undone_by, 0) = 0 AND `

func (f *priceFacts) fetch(tx *db.Tx, now time.Time) {
	f.moves, f.deepest = map[priceKey][]use{}, map[time.Duration]*policy.Deepest{}
	for per, w := range f.wanted {
		deepest, start := new(policy.Deepest), since(now, per)
		f.deepest[per] = deepest
		if w.groups != nil {
			tx.Fetch(f.intoMoves(per), "SELECT price_group, record, price_from, price_to, price_new, used_at FROM mcp_usage"+tx.Hint("mcp_usage_price_idx")+
				" WHERE store_id = ? AND used_at > ? AND price_group IN {set} AND price_group <> '' AND measure = ? ORDER BY audit_id DESC",
				tx.Store, start, w.groups.list(), string(measure.PriceChange))
		}
		if w.codes {
			tx.Fetch(func(row db.Row) error { return row.Scan(&deepest.Code) },
				"SELECT coalesce(max(u.amount), 0)"+fromUnaided+"u.price_group = ?", tx.Store, start, codeGroup)
		}
		if w.cuts {
			tx.Fetch(intoDeepestCut(&deepest.Cut), "SELECT u.measure, u.record, u.price_from, u.price_to"+fromUnaided+
				"u.price_from > 0 AND NOT u.price_new ORDER BY u.audit_id DESC", tx.Store, start)
		}
	}
}

func (f *priceFacts) intoMoves(per time.Duration) func(db.Row) error {
	return func(row db.Row) error {
		key := priceKey{per: per}
		var move use
		move.Price = new(plan.PriceMove)
		err := row.Scan(&key.group, &move.Record, &move.Price.From, &move.Price.To, &move.Price.New, db.TimeInto(&move.at))
		f.moves[key] = append(f.moves[key], move)
		return err
	}
}

// intoDeepestCut goes back in time. It measures a record's last price, and its later sales, from each price that it had.
func intoDeepestCut(deepest *int64) func(db.Row) error {
	type prices struct {
		lowest int64
		hasOwn bool
	}
	byRecord := map[string]prices{}
	return func(row db.Row) error {
		var name measure.Name
		var record string
		var from, to int64
		err := row.Scan(&name, &record, &from, &to)
		p, seen := byRecord[record]
		if !seen {
			p.lowest = to
		} else if name == measure.Discount || !p.hasOwn {
			p.lowest = min(p.lowest, to)
		}
		p.hasOwn = p.hasOwn || name == measure.PriceChange
		byRecord[record], *deepest = p, max(*deepest, policy.Hundredths(plan.Cut(from, p.lowest)))
		return err
	}
}

// tally includes what the group has added.
func (f *priceFacts) tally(c policy.Charge) (t policy.Tally) {
	t.Deepest = *f.deepest[c.Counter.Per]
	if c.Price == nil {
		return t
	}
	group := c.PriceGroup()
	for _, u := range slices.Backward(f.added) {
		if u.Measure == measure.PriceChange && u.Price.Group == group {
			t.Moves, t.Oldest = append(t.Moves, u.Use), u.at
		}
	}
	for _, u := range f.moves[priceKey{c.Counter.Per, group}] {
		t.Moves, t.Oldest = append(t.Moves, u.Use), u.at
	}
	return t
}

// add returns a use of a level with the columns that later charges read. unaided says that no person approved it.
func (f *priceFacts) add(u use, unaided bool) use {
	var deepest policy.Deepest
	switch {
	case len(u.Offered) > 0:
		move := slices.MaxFunc(u.Offered, func(a, b plan.PriceMove) int { return cmp.Compare(plan.Cut(a.From, a.To), plan.Cut(b.From, b.To)) })
		u.Price = &move
	case u.Price != nil:
		u.Price = new(*u.Price)
	case u.Measure == measure.Discount && u.Percent < 100:
		// A code of no known depth, such as free shipping, takes nothing off a price.
		u.Price, u.Amount = &plan.PriceMove{Group: codeGroup}, policy.Hundredths(u.Percent)
		deepest.Code = u.Amount
	default:
		return u
	}
	u.Price.Group, deepest.Cut = cmp.Or(u.Price.Group, u.Record), policy.Hundredths(plan.Cut(u.Price.From, u.Price.To))
	f.added = append(f.added, u)
	for _, d := range f.deepest {
		if unaided {
			d.Cut, d.Code = max(d.Cut, deepest.Cut), max(d.Code, deepest.Code)
		}
	}
	return u
}

package expression

import "github.com/gocommerce-mcp/gocommerce-mcp/schema"

// A short expression can have a huge type, and long chains of let or && cost
// the square of their length, so checking is charged for. A unit is about one
// part of a type; a count gives the same verdict on every machine.
const (
	maxEffort   = 2_000_000
	sourceCost  = 100
	problemCost = 1000
)

// An Effort bounds the work of checking some expressions together. The zero
// value has spent nothing.
type Effort struct {
	// Trusted leaves making the bytecode until it is first run, for expressions that are known to compile.
	Trusted bool
	spent   int
}

// exhaustion unwinds the checker, as a panic that Compile recovers.
type exhaustion struct{}

// Exhausted reports whether Compile can only refuse from now on.
func (e *Effort) Exhausted() bool { return e.spent > maxEffort }

// Compile checks source, charged to e. The Program is nil when a problem is an error.
func (e *Effort) Compile(source string, types Types) (program *Program, problems []Problem) {
	defer func() {
		if e.Exhausted() && recover() != nil {
			problems = []Problem{{Length: 1, Message: "the expressions up to here take more than 2 million steps to check; " +
				"shorten long chains of let or &&, and repeat large values less often"}}
		}
	}()
	return e.compile(source, types)
}

func (e *Effort) spend(units int) {
	if e.spent += units; e.Exhausted() {
		panic(exhaustion{})
	}
}

// weigh charges for some walks over t, with its shared parts written out.
func (e *Effort) weigh(t *schema.Type, walks int) {
	if t == nil {
		return
	}
	e.spend(max(1, walks) * (1 + len(t.Enum)))
	e.weigh(t.Elem, walks)
	e.weigh(t.Rest, walks)
	for _, field := range t.Fields {
		e.weigh(field, walks)
	}
}

// search charges for finding the nearest of some names to word.
func (e *Effort) search(word string, names int) { e.spend(names * (4 + len(word))) }

package policy

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// Grounds say why a call needs a person, and what it takes from limits. They are stored with its approval.
type Grounds struct {
	Holds   []Hold   `json:"holds,omitempty"`
	Charges []Charge `json:"limits,omitempty"`
	// Repeats is no reason by itself, but a person must know of it.
	Repeats *Repeat `json:"repeats,omitempty"`
}

// A Repeat is a recent row that made the same change.
type Repeat struct {
	Row int64     `json:"row"`
	At  time.Time `json:"at"`
}

// HoldTexts words the holds. Of those that many records of a plan share, it gives the first few.
func (g Grounds) HoldTexts(word func(Hold) string) (texts []string) {
	var names []string
	byName := map[string][]string{}
	for i, h := range g.Holds {
		name := cmp.Or(h.Name, strconv.Itoa(i))
		if byName[name] == nil {
			names = append(names, name)
		}
		byName[name] = append(byName[name], word(h))
	}
	for _, name := range names {
		texts = append(texts, sentence.FirstFew(byName[name])...)
	}
	return texts
}

// A Hold is a reason to ask a person, other than a limit.
type Hold struct {
	Kind HoldKind `json:"kind"`
	Text string   `json:"text,omitempty"`
	Name string   `json:"name,omitempty"`
}

// A HoldKind says what a Hold's text is.
type HoldKind string

// The kinds.
const (
	// ByRule has the rule's message.
	ByRule HoldKind = "rule"
	// ByService has the message of a service's hold, and its name.
	ByService HoldKind = "service"
	// UnknownEffect has the tool's name.
	UnknownEffect HoldKind = "unknown_effect"
	// Unreadable has the kind of record that a limit or a rule needs, and that the caller may not read.
	Unreadable HoldKind = "unreadable"
	// NearLeftOut has the id of the approval.
	NearLeftOut HoldKind = "near_left_out"
	// UndoesApproved has no text.
	UndoesApproved HoldKind = "undoes_approved"
)

// An Excess is the charges that pass one limit, the largest first.
type Excess []Charge

// Excesses groups the charges that pass their limits, however many records of a plan do.
func Excesses(charges []Charge) (excesses []Excess) {
	for _, c := range charges {
		if !c.Over() {
			continue
		}
		at := slices.IndexFunc(excesses, func(e Excess) bool { return e[0].Subject == c.Subject && e[0].Max == c.Max })
		if at < 0 {
			at, excesses = len(excesses), append(excesses, nil)
		}
		excesses[at] = append(excesses[at], c)
	}
	for _, e := range excesses {
		slices.SortStableFunc(e, func(a, b Charge) int { return cmp.Compare(b.Used+b.Amount, a.Used+a.Amount) })
	}
	return excesses
}

package registry

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Every folder has these two profiles.
const (
	// DefaultProfile binds whoever has no other.
	DefaultProfile = "default"
	// Unrestricted has no limit. Only somebody at the command line can bind a caller to it.
	Unrestricted = "unrestricted"
)

// A Profile says what one kind of agent may see and do. Nothing changes it after Load.
type Profile struct {
	Name, Description string
	File              string
	// Builtin marks a file that comes with the server.
	Builtin bool
	// AllTools says that Tools are whichever the server serves, but for those that Without names.
	AllTools bool
	Without  []string
	// Tools are by name, and Rights are those that they need.
	Tools  []*Tool
	Rights []string
	// Unmeasured names the writers of unknown effect that run without a person.
	Unmeasured []string
	// Waived names the holds of services that do not bind it.
	Waived []string
	// Mask is nil if the profile conceals nothing.
	Mask   *mask.Mask
	Limits []measure.Limit
	Rules  []Rule
	Cases  []Case
	// Measures are the folder's own.
	Measures measure.Table
}

// A Rule stops the effects of one service, or those that move one measure.
// A tool's own rule has neither, and is about the whole call.
type Rule struct {
	Service string
	Measure measure.Name
	// When is nil for a rule that always applies.
	When *expression.Program
	// Approvable holds the call, instead of refusing it.
	Approvable bool
	Message    string

	noun string // of its measure
}

// Subject says which effects the rule is about.
func (r Rule) Subject() string { return cmp.Or(r.Service, r.noun) }

// Binds reports whether the rule can stop the write.
func (r Rule) Binds(w Write) bool {
	return r.Service == w.Service.Name || slices.Contains(w.Measures(), r.Measure)
}

// Writes returns what one of the profile's tools can write. One that undoes can
// send the inverse of whatever the others do.
func (p *Profile) Writes(t *Tool) []Write {
	if !t.Undoes() {
		return t.Writes()
	}
	var inverses []Write
	for _, other := range p.Tools {
		for _, w := range other.Writes() {
			if w.Service.Effect == nil || w.Service.Effect.Inverse == nil {
				continue
			}
			inverse := w.Service.Effect.Inverse
			// A broken effect is reported for its service.
			if target, err := w.Service.related(inverse.Service); err == nil {
				inverses = append(inverses, Write{target, func(field string) bool {
					return inverse.Input[field] != "" || (inverse.Restores[field] != "" && w.MaySend(field))
				}})
			}
		}
	}
	return inverses
}

// Moves reports whether one of the profile's tools can move a measure.
func (p *Profile) Moves(t *Tool, name measure.Name) bool {
	return slices.ContainsFunc(p.Writes(t), func(w Write) bool { return slices.Contains(w.Measures(), name) })
}

// Describe puts the rule into words, for an agent.
func (r Rule) Describe() string {
	verdict := "Refused"
	if r.Approvable {
		verdict = "Needs approval"
	}
	if r.When != nil {
		verdict += " in some cases"
	}
	return verdict + ": " + strings.TrimSuffix(r.Message, ".") + "."
}

// Adjusted returns the profile with its limits as they bind a shop, for showing and for replaying.
// A live call is judged by the file's profile, and the ledger supplies the adjustments.
func (p *Profile) Adjusted(adjustments measure.Adjustments, currency money.Currency) *Profile {
	if len(adjustments) == 0 {
		return p
	}
	adjusted := *p
	adjusted.Limits = make([]measure.Limit, len(p.Limits))
	for i, limit := range p.Limits {
		adjusted.Limits[i] = adjustments.Shown(limit, currency)
	}
	return &adjusted
}

// Has reports whether the profile offers the tool.
func (p *Profile) Has(name string) bool { return find(p.Tools, name) != nil }

// Mentions reports whether a rule's condition has this word in it.
func (p *Profile) Mentions(word string) bool {
	return slices.ContainsFunc(p.Rules, func(r Rule) bool { return r.When != nil && strings.Contains(r.When.Source, word) })
}

// HoldsUnknown reports whether the tool needs a person because its effect is unknown.
func (p *Profile) HoldsUnknown(t *Tool) bool {
	return t.HasUnknownEffect() && !slices.Contains(p.Unmeasured, t.Name)
}

// Holds names those of the services behind its tools that bind the profile.
func (p *Profile) Holds() (names []string) {
	for _, t := range p.Tools {
		for _, w := range t.Writes() {
			for _, hold := range cmp.Or(w.Service.Effect, new(service.Effect)).Holds {
				names = append(names, hold.Name)
			}
		}
	}
	return slices.DeleteFunc(sortedSet(names), func(name string) bool { return slices.Contains(p.Waived, name) })
}

// notesOn returns the sentences that end a tool's description.
func (p *Profile) notesOn(t *Tool, currency money.Currency) (notes []string) {
	if p.searchesConcealed(t) {
		notes = append(notes, "A search finds a masked value only if given in full, and no hidden one.")
	}
	if p.HoldsUnknown(t) {
		notes = append(notes, "Every call needs approval.")
	}
	if t.Undoes() {
		return append(notes, "It counts against your limits.")
	}
	if t.Batches() {
		return append(notes, "Limits bind all rows together.")
	}
	for _, rule := range p.Rules {
		if slices.ContainsFunc(t.Writes(), rule.Binds) {
			notes = append(notes, rule.Describe())
		}
	}
	return append(notes, p.limitsOn(t, currency)...)
}

// limitsOn is brief, since every writer's description has it. It leaves out the counts that only wait for a person:
// most tools move several, and no argument is chosen by them.
func (p *Profile) limitsOn(t *Tool, currency money.Currency) (notes []string) {
	var held, refused []string
	for _, limit := range p.Limits {
		switch figure, approvable := limit.Figure(currency); {
		case !p.Moves(t, limit.Measure):
		case approvable && limit.Means().Unit == measure.Count:
		case approvable:
			held = append(held, limit.Subject()+" "+figure)
		default:
			refused = append(refused, limit.Subject()+" "+figure)
		}
	}
	if held != nil {
		notes = append(notes, "Approval over: "+strings.Join(held, "; ")+".")
	}
	if refused != nil {
		notes = append(notes, "Refused over: "+strings.Join(refused, "; ")+".")
	}
	return notes
}

func (p *Profile) searchesConcealed(t *Tool) bool {
	s := t.Request.Service
	for input, fields := range s.Query.Searches {
		if p.Mask != nil && t.maySend(t.Request, input) && len(p.Mask.Searched(fields, s.DataType.Item())) > 0 {
			return true
		}
	}
	return false
}

// FirstCurrency is that of the profile's first amount, or "" if it has none.
func (p *Profile) FirstCurrency() money.Currency {
	for _, limit := range p.Limits {
		if len(limit.Amounts) > 0 {
			return limit.Amounts[0].Currency
		}
	}
	return ""
}

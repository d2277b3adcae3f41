package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/sentence"
)

// A wording puts an effect into words, without what came from a sensitive argument.
type wording struct {
	effect   *Effect
	id       any
	hidden   []string
	currency func() money.Currency
}

func newWording(ctx context.Context, store Store, e *Effect, id any, hidden []string) wording {
	return wording{effect: e, id: id, hidden: hidden, currency: func() money.Currency { return store.Currency(ctx) }}
}

func (w wording) readsHidden(p *expression.Program) bool {
	return p != nil && slices.ContainsFunc(w.hidden, func(field string) bool { return p.Reads("request", field) })
}

func (w wording) hidesRecord() bool { return w.readsHidden(w.effect.Declared.ID) }

func (w wording) hides(p *expression.Program) bool {
	return w.readsHidden(p) || (w.hidesRecord() && p.Uses("before"))
}

func (w wording) record() string {
	if w.id == nil || w.hidesRecord() {
		return ""
	}
	return w.effect.Declared.Record + " " + sentence.Line(sentence.Show(w.id))
}

// text evaluates something that is said of the record, or returns "".
func (w wording) text(p *expression.Program) string {
	if p == nil || w.effect.Before == nil || w.hidesRecord() {
		return ""
	}
	// A failure leaves the sentence without this detail.
	value, _, _ := p.Run(w.effect.scope)
	text, _ := value.(string)
	return sentence.Line(text)
}

func (w wording) customer() string { return w.text(w.effect.Declared.Customer) }

func (w wording) summary() string {
	e := w.effect
	if e.fits {
		values := sentence.Values{
			Scope:    e.scope,
			Record:   cmp.Or(w.text(e.Declared.Label), w.record(), e.Declared.Record+" "+sentence.Hidden),
			Fields:   w.changedFields(),
			Currency: w.currency,
			Hides:    w.hides,
		}
		for _, template := range e.Declared.Summary {
			if text, ok := template.Fill(values); ok {
				return text
			}
		}
	}
	return fmt.Sprintf("Call %s, whose effect is not known", e.Service.Name)
}

func (w wording) changedFields() []string {
	e := w.effect
	namesRecord := func(field string) bool { return e.Declared.ID != nil && e.Declared.ID.Reads("request", field) }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(essential(e.Service, e.Request))), namesRecord)
}

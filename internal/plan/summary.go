package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// A wording puts an effect into words, without what came from a sensitive argument.
type wording struct {
	effect   *Effect
	id       any
	hidden   []string
	currency func() money.Currency
}

func newWording(ctx context.Context, store Store, e *Effect) wording {
	hidden := e.draft.hidden
	if len(hidden) > 0 && e.Service != e.Bound {
		// A binding's fields have names of its own, so any may be the one.
		hidden = slices.Collect(maps.Keys(e.Request))
	}
	if e.HasLateIDs() {
		hidden = e.draft.late.LateIDs
	}
	return wording{effect: e, id: e.id, hidden: hidden, currency: func() money.Currency { return store.Currency(ctx) }}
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
	return recordName(w.effect.Declared.Record, w.id)
}

func recordName(kind string, id any) string { return kind + " " + sentence.Word(sentence.Show(id)) }

func (w wording) showsRecord() bool { return w.effect.Before != nil && !w.hidesRecord() }

func (w wording) customer() string {
	if !w.showsRecord() || w.effect.Declared.Customer == nil {
		return ""
	}
	// A failure leaves the sentence without this detail.
	value, _, _ := w.effect.Declared.Customer.Run(w.effect.scope)
	text, _ := value.(string)
	return sentence.Word(text)
}

func (w wording) summary() string {
	e := w.effect
	if e.fits {
		values := sentence.Values{Scope: e.scope, Fields: w.changedFields(), Currency: w.currency, Hides: w.hides}
		var label, bound string
		if e.IsLate() && e.draft.late.LateAmount != "" {
			bound = " (at most)"
		}
		values.Instead = sentence.Hidden
		if e.HasLateIDs() {
			values.Instead = "(from an earlier step)"
		}
		if e.Declared.Label != nil && w.showsRecord() {
			label, _ = e.Declared.Label.Fill(values)
		}
		values.Record = cmp.Or(label, w.record(), e.Declared.Record+" "+values.Instead)
		for _, template := range e.Declared.Summary {
			if text, ok := template.Fill(values); ok {
				return text + bound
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

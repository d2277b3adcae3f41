package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

func (p *Plan) putIntoWords(e *Effect) {
	words := p.newWording(e)
	e.label = words.label()
	e.Record, e.Summary, e.Customer = words.record(), words.summary(e.label), words.customer()
	e.ShownSummary = e.Summary
	if p.Profile.Mask != nil {
		shown := p.newWording(p.shownEffect(e, true))
		e.ShownSummary = shown.summary(shown.label())
	}
}

// BlindSummary is the effect's ShownSummary for a caller who may not read its record.
func (p *Plan) BlindSummary(e *Effect) sentence.Sentence {
	return p.newWording(p.shownEffect(e, false)).summary("")
}

func (p *Plan) newWording(e *Effect) wording {
	hidden := e.draft.hidden
	if e.HasLateIDs() {
		hidden = e.draft.late.LateIDs
	}
	return wording{effect: e, id: e.id, hidden: hidden, currency: p.Currency}
}

// A wording puts an effect into words, without what came from a sensitive argument.
type wording struct {
	effect   *Effect
	id       any
	hidden   []string
	currency money.Currency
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

func (w wording) values() sentence.Values {
	values := sentence.Values{Scope: w.effect.scope, Currency: w.currency, Hides: w.hides, Instead: sentence.Hidden}
	if w.effect.HasLateIDs() {
		values.Instead = "(from an earlier step)"
	}
	return values
}

func (w wording) label() string {
	if !w.showsRecord() || w.effect.Declared.Label == nil {
		return ""
	}
	label, _ := w.effect.Declared.Label.Fill(w.values())
	return label.String()
}

func (w wording) summary(label string) sentence.Sentence {
	e := w.effect
	if e.Declared != nil {
		values := w.values()
		values.Fields = w.changedFields()
		values.Record = cmp.Or(label, w.record(), e.Declared.Record+" "+values.Instead)
		for _, template := range e.Declared.Summary {
			filled, ok := template.Fill(values)
			if ok && e.IsLate() && e.draft.late.LateAmount != "" {
				return filled.Add(sentence.Part{Text: " (at most)"})
			} else if ok {
				return filled
			}
		}
	}
	return sentence.Sentence{{Kind: sentence.UnknownEffect, Text: e.Service.Name}}
}

func (w wording) changedFields() []string {
	e := w.effect
	namesRecord := func(field string) bool { return e.Declared.ID != nil && e.Declared.ID.Reads("request", field) }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(essential(e.Service, e.Request))), namesRecord)
}

package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func (p *Plan) putIntoWords(e *Effect) {
	words := p.newWording(e)
	e.label = words.label()
	e.Record, e.Summary, e.Customer = words.record(), words.summary(e.label), words.customer()
	e.ShownSummary, e.Name = e.Summary, words.name(e.label)
	if p.Profile.Mask != nil {
		shown := p.newWording(p.shownEffect(e, true))
		label := shown.label()
		if summary := shown.summary(label); !slices.Equal(summary, e.Summary) {
			e.ShownSummary = summary
		}
		e.Name = shown.name(label)
	}
	if !p.MayRead(e.ReadRights()) {
		e.Name = words.name("")
	}
}

// AgentsSummary is the effect's ShownSummary, without the record if the caller may not read
// it: it may have been read with the server's own credential.
func (p *Plan) AgentsSummary(e *Effect) sentence.Sentence {
	if p.MayRead(e.ReadRights()) {
		return e.ShownSummary
	}
	return p.newWording(p.shownEffect(e, false)).summary("")
}

// nameNewRecords lets an effect on a record that an earlier step creates call it by that step's label.
func (p *Plan) nameNewRecords() {
	labels := map[string][]string{}
	for _, e := range p.Effects {
		switch {
		case e.Declared == nil:
		case e.Declared.ID == nil:
			labels[e.Declared.Record] = append(labels[e.Declared.Record], e.Name)
		case e.AwaitsRecord() && len(labels[e.Declared.Record]) == 1:
			e.draft.newRecord = labels[e.Declared.Record][0]
			p.putIntoWords(e)
		}
	}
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
	isFromHidden := func(v registry.Value) bool { return p != v.Is && p.Uses(v.Name) && w.hides(v.Is) }
	return len(w.hidden) > 0 && (w.readsHidden(p) || (w.hidesRecord() && p.Uses("before")) || slices.ContainsFunc(w.effect.Declared.Values, isFromHidden))
}

func (w wording) record() string {
	if w.id == nil || w.hidesRecord() {
		return ""
	}
	return recordName(w.effect.Declared.Record, w.id)
}

func recordName(kind string, id any) string { return kind + " " + sentence.Word(sentence.Show(id)) }

func (w wording) showsRecord() bool { return w.effect.HasBefore() && !w.hidesRecord() }

func (w wording) customer() string {
	if !w.showsRecord() || w.effect.Declared.Customer == nil {
		return ""
	}
	// A failure leaves the sentence without this detail.
	value, _, _ := w.effect.Declared.Customer.Run(w.effect.view())
	text, _ := value.(string)
	return sentence.Word(text)
}

func (w wording) values() sentence.Values {
	values := sentence.Values{Scope: w.effect.view(), Currency: w.currency, Hides: w.hides, Instead: sentence.Hidden}
	if w.effect.HasLateIDs() {
		// An id that only stands in says nothing.
		values.Instead = ""
	}
	return values
}

func (w wording) label() string {
	if declared := w.effect.Declared; declared == nil || declared.Label == nil || (declared.ID != nil && !w.showsRecord()) {
		return ""
	}
	label, _ := w.effect.Declared.Label.Fill(w.values())
	return label.String()
}

// name is the label, or the best that there is without one.
func (w wording) name(label string) string {
	switch e := w.effect; {
	case e.Declared == nil:
		return ""
	case e.AwaitsRecord() || e.Declared.ID == nil:
		return cmp.Or(label, e.draft.newRecord, "the new "+strings.ReplaceAll(e.Declared.Record, "_", " "))
	default:
		return cmp.Or(label, w.record(), e.Declared.Record+" "+sentence.Hidden)
	}
}

func (w wording) summary(label string) sentence.Sentence {
	e := w.effect
	if e.Declared != nil {
		values := w.values()
		values.Fields = w.changedFields()
		values.Record = w.name(label)
		for _, template := range e.Declared.Summary {
			filled, ok := template.Fill(values)
			if ok && e.IsLate() && e.draft.late.LateAmount != "" {
				return filled.Add(sentence.Part{Text: " (at most)"})
			} else if ok {
				return filled
			}
		}
		if e.HasLateIDs() {
			return sentence.Sentence{{Text: "Change " + values.Record}}
		}
	}
	return sentence.Sentence{{Kind: sentence.UnknownEffect, Text: e.Service.Name}}
}

func (w wording) changedFields() []string {
	e := w.effect
	namesRecord := func(field string) bool { return e.Declared.ID != nil && e.Declared.ID.Reads("request", field) }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(essential(e.Service, e.Request))), namesRecord)
}

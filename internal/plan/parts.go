package plan

import (
	"cmp"
	"slices"
)

// A Part of a plan can be left out without harm to the others: a row of a batch, or else all that is done to one record.
type Part struct {
	// Key finds the part when the call is planned again.
	Key string `json:"key"`
	// Number is that of the row, or else counts from 1.
	Number int `json:"number"`
	// Name is what the agent is told that the record is called.
	Name string `json:"name,omitempty"`
}

// Parts returns the part of each effect, or nil if the effects depend on each other.
func (p *Plan) Parts() []Part {
	// A result whose shape is promised has no room to say what was left out.
	if p.Tool.Output != nil || (p.Batch == nil && !p.treatsRecordsAlike()) {
		return nil
	}
	parts, byKey := make([]Part, len(p.Effects)), map[string]Part{}
	// A part that was left out keeps its number, so that the others keep theirs.
	last, taken := 0, map[int]bool{}
	for _, part := range p.LeftOut {
		taken[part.Number] = true
	}
	for i, e := range p.Effects {
		key := cmp.Or(e.plan.Row.Key, e.partKey())
		if _, found := byKey[key]; !found {
			last++
			for taken[last] {
				last++
			}
			byKey[key] = Part{Key: key, Number: cmp.Or(e.plan.Row.Number, last), Name: e.Name}
		}
		parts[i] = byKey[key]
	}
	return parts
}

// Except returns a copy without the parts of these numbers. It is for showing, and not for running.
func (p *Plan) Except(numbers []int) *Plan {
	isLeftOut := map[int]bool{}
	for _, number := range numbers {
		isLeftOut[number] = true
	}
	rest, parts := *p, p.Parts()
	rest.Effects = nil
	for i, e := range p.Effects {
		if parts == nil || !isLeftOut[parts[i].Number] {
			rest.Effects = append(rest.Effects, e)
		}
	}
	return &rest
}

func (e *Effect) partKey() string {
	if e.RecordKey == "" {
		return e.Hash()
	}
	return e.RecordKey
}

// treatsRecordsAlike reports whether each record goes through the same steps, and none needs a reply.
// Steps on different records, such as a debit and its credit, may belong together.
func (p *Plan) treatsRecordsAlike() bool {
	if !p.Tool.Composite || len(p.Effects) == 0 || slices.ContainsFunc(p.Effects, (*Effect).IsLate) {
		return false
	}
	steps := map[string][]int{}
	for _, e := range p.Effects {
		steps[e.partKey()] = slices.Compact(append(steps[e.partKey()], e.Step))
	}
	for _, own := range steps {
		if !slices.Equal(own, steps[p.Effects[0].partKey()]) {
			return false
		}
	}
	return true
}

// leaveOut drops the effects of the parts that a person has said no to.
func (p *Plan) leaveOut() {
	if len(p.Without) == 0 {
		return
	}
	effects, requests, named := p.Effects, p.requests, map[string]bool{}
	p.Effects, p.requests = nil, nil
	for i, e := range effects {
		part, isLeftOut := p.Without[e.partKey()]
		switch {
		case !isLeftOut:
			p.Effects, p.requests = append(p.Effects, e), append(p.requests, requests[i])
			e.Seq = len(p.Effects)
		case !named[part.Key]:
			named[part.Key], p.LeftOut = true, append(p.LeftOut, part)
		}
	}
}

package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// Refusal returns the message of the first of the service's refusals that holds, or "".
func (e *Effect) Refusal() (string, error) {
	if e.Declared == nil {
		return "", nil
	}
	for _, check := range e.Declared.Refusals {
		if message, err := e.Check(check); message != "" || err != nil {
			return message, err
		}
	}
	return "", nil
}

// Check returns the message of a refusal or a hold if it applies, or else "".
// An undo only puts back what was there.
func (e *Effect) Check(check registry.Check) (string, error) {
	if e.Undo != nil {
		return "", nil
	}
	if e.isChecked() {
		said := e.packed.said[check.Message]
		return said.message, said.err
	}
	holds, err := check.When.Test(e.view())
	switch {
	case e.HasLateIDs() && (err != nil || e.readsLateID(check.When)):
		return "", nil //nolint:nilerr // it is checked when it is sent
	case err != nil:
		return "", cmp.Or(e.Unreadable, err)
	case holds:
		return e.message(check, nil), nil
	}
	return "", nil
}

// message is made from the masked records. more has further names, which are masked already.
func (e *Effect) message(check registry.Check, more expression.Scope) string {
	words := e.plan.newWording(e.plan.shownEffect(e, true))
	values := words.values()
	if e.HasLateIDs() {
		// The check was judged on these values, so only the id that stands in is left out.
		values.Hides = words.readsHidden
	}
	maps.Copy(values.Scope, more)
	values.Record, values.Absent = e.Name, mask.Dots
	filled, _ := check.Message.Fill(values)
	return filled.String()
}

// Notices gathers the services' words on the changes of one call. The zero value is empty.
type Notices struct{ groups []noticeGroup }

// A noticeGroup has the different texts of one kind of notice.
type noticeGroup struct {
	kind  *sentence.Template
	texts []string
	seen  map[string]bool
}

// AddPlanned adds those of an effect that need no reply.
func (n *Notices) AddPlanned(e *Effect) {
	if e.Declared == nil || e.Undo != nil {
		return
	}
	for _, check := range e.Declared.Notices {
		if text := e.plannedNotice(check); text != "" {
			n.add(check.Message, text)
		}
	}
}

// plannedNotice is "" if the notice does not apply, or needs the reply.
func (e *Effect) plannedNotice(check registry.Check) string {
	if e.isChecked() {
		return e.packed.said[check.Message].message
	}
	if holds, _ := check.When.Test(e.view()); !holds || check.Uses("after") {
		return ""
	}
	return e.message(check, nil)
}

// AddMade adds all those of an effect that was made.
func (n *Notices) AddMade(e *Effect, after any) {
	if e.Declared == nil || e.Undo != nil || len(e.Declared.Notices) == 0 {
		return
	}
	scope := maps.Clone(e.view())
	scope["after"] = after
	for _, check := range e.Declared.Notices {
		// The change stands whether or not a notice can be worked out.
		if holds, _ := check.When.Test(scope); holds {
			shown := e.plan.Profile.Mask.Apply(after, e.Service.DataType)
			n.add(check.Message, e.message(check, expression.Scope{"after": shown}))
		}
	}
}

// AddText adds words that are not a notice of a service.
func (n *Notices) AddText(text string) { n.add(nil, text) }

func (n *Notices) add(kind *sentence.Template, text string) {
	at := slices.IndexFunc(n.groups, func(g noticeGroup) bool { return g.kind == kind })
	if at < 0 {
		at, n.groups = len(n.groups), append(n.groups, noticeGroup{kind: kind, seen: map[string]bool{}})
	}
	if g := &n.groups[at]; !g.seen[text] {
		g.seen[text], g.texts = true, append(g.texts, text)
	}
}

// List returns the first few of each kind, and counts the rest.
func (n *Notices) List() (texts []string) {
	for _, g := range n.groups {
		texts = append(texts, sentence.FirstFew(g.texts)...)
	}
	return texts
}

// Notices returns those that can be given before the plan runs.
func (p *Plan) Notices() []string {
	var notices Notices
	for _, e := range p.Effects {
		notices.AddPlanned(e)
	}
	return notices.List()
}

package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// printEffect shows what a writing service declares of its change.
func (a *app) printEffect(e *service.Effect) {
	a.printf("\nEffect\n")
	line := func(label, text string) { a.printf("  %-26s %s\n", label, strings.Join(strings.Fields(text), " ")) }
	if e == nil {
		line("unknown", "It locks no record, counts only as one of changes, and cannot be undone.")
		return
	}
	if e.ID == "" {
		line("record", "a new "+e.Record)
	} else {
		line("record", "the "+e.Record+" with the id "+e.ID)
	}
	for _, read := range e.Reads {
		line("read first", read.Service+" as "+read.Name)
	}
	for _, refusal := range e.Refusals {
		line("refuses", refusal.Message)
	}
	for _, hold := range e.Holds {
		line("hold "+hold.Name, hold.Message)
	}
	for _, notice := range e.Notices {
		line("notice", notice.Message)
	}
	for _, summary := range e.Summary {
		line("summary", summary)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Measures)) {
		line("measure "+name, e.Measures[name])
	}
	if e.Inverse == nil {
		line("inverse", "none")
	} else {
		line("inverse", e.Inverse.Service)
	}
	switch evidence := cmp.Or(e.Evidence, new(service.Evidence)); {
	case e.Settles():
		line("settled by", cmp.Or(evidence.Source, "the "+e.Record))
	default:
		line("settled by", "a person. "+evidence.Lacking)
	}
	if e.Stays != "" {
		line("what stays", e.Stays)
	}
}

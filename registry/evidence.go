package registry

import (
	"cmp"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Evidence is a service.Evidence with its expressions checked, and the effect's Landed.
type Evidence struct {
	// Settles says that the store can be asked what became of a write.
	Settles bool
	Reads   []Read
	// Each of these is nil where the default holds.
	After, Landed, Missed, Reply, Doubt *expression.Program
	// AfterType is that of the record as it is now.
	AfterType *schema.Type
	Source    string
	Advice    []Check
}

// Programs returns the expressions that are evaluated to settle a write.
func (e Evidence) Programs() []*expression.Program {
	programs := given(e.After, e.Landed, e.Missed, e.Reply)
	for _, read := range e.Reads {
		programs = append(programs, read.Programs()...)
	}
	return programs
}

var errorType = &schema.Type{Kinds: schema.Object, Fields: map[string]*schema.Type{
	"status": intType, "code": textType, "api_key": {Kinds: schema.Bool},
}}

func (ec *effectCompiler) evidence(c *Contract, e *Effect) Evidence {
	declared := cmp.Or(c.Effect.Evidence, new(service.Evidence))
	onError := ec.at("evidence").with(expression.Types{"error": errorType})
	evidence := Evidence{
		Settles: c.Effect.Settles(), AfterType: e.BeforeType, Source: cmp.Or(declared.Source, "the "+strings.ReplaceAll(e.Record, "_", " ")),
		Doubt: onError.at("doubt").expression(declared.Doubt, schema.Bool), Advice: onError.at("advice").checks(declared.Advice),
	}
	ec = ec.with(expression.Types{"sent": c.InputType, "marker": textType, "since": textType, "until": textType})
	evidence.Reads = ec.at("evidence", "reads").reads(declared.Reads)
	if evidence.After = ec.at("evidence", "after").expression(declared.After, 0); evidence.After != nil {
		evidence.AfterType = present(evidence.After.Type)
	}
	if evidence.Settles && declared.After == "" && (e.ID == nil || e.Before == nil) {
		ec.at("landed").failKeyf("the effect has no record to read again; give it an id and reads, or its evidence an after")
	}
	ec.types["after"] = cmp.Or(evidence.AfterType, schema.Unknown())
	evidence.Landed = ec.at("landed").expression(c.Effect.Landed, schema.Bool)
	evidence.Missed = ec.at("evidence", "missed").expression(declared.Missed, schema.Bool)
	evidence.Reply = ec.at("evidence", "reply").expression(declared.Reply, 0)
	return evidence
}

package ledger

import (
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// These hashes are stored, so each is a format. Those of the first form must be
// recognised for ever.

const secondForm = "v2"

// CallHash stands for a call, both as it was sent and as the tool's schema read
// it. read is nil if the schema refused the arguments.
func CallHash(tool string, sent, read map[string]any) string {
	hash := secondForm + ":" + sentHash(tool, sent)
	if read != nil {
		hash += ":" + jsonvalue.Hash(tool, read)
	}
	return hash
}

// sentHash leaves out nulls, which mean the same as an absent argument.
func sentHash(tool string, sent map[string]any) string {
	given := maps.Clone(sent)
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	return jsonvalue.Hash(tool, "as sent", given)
}

// SameCall reports whether a row is of the call with this CallHash. One match
// is enough, since a reload can change how the same arguments are read.
func SameCall(row audit.Row, callHash string) bool {
	stored, isSecondForm := strings.CutPrefix(row.CallHash, secondForm+":")
	hashes := strings.Split(stored, ":")
	if !isSecondForm {
		hashes = append(hashes, firstFormSentHash(row))
	}
	return slices.ContainsFunc(strings.Split(callHash, ":")[1:], func(hash string) bool { return slices.Contains(hashes, hash) })
}

// requestHash starts with the effect's hash, as the first form did.
func requestHash(effectHash string) string { return effectHash + ":" + secondForm }

func toolHash(tool *registry.Tool) string { return jsonvalue.Hash(tool.Definition()) }

type attemptHashes struct {
	// plan and effects are the same for plans and effects that do the same, whatever the tool.
	plan    string
	effects set[string]
	// firstForm is plan as rows of the first form have it.
	firstForm string
	// binding finds the approval of a call: its caller, tool file, arguments and request.
	binding string
}

func hashesOf(a Attempt) (h attemptHashes) {
	p := a.Plan
	whole, each := p.Hashes()
	h.plan = whole
	h.effects.add(each...)
	if !p.Tool.Repeatable() {
		h.firstForm = firstFormEffectHash(p)
	}
	definition := p.Tool.Definition()
	if p.Batch != nil {
		definition += p.Batch.Tool.Definition()
	}
	if a.Resumes != nil {
		h.binding = jsonvalue.Hash(a.Caller.ID, definition, "the rest of", a.Resumes.ID)
	} else {
		h.binding = jsonvalue.Hash(a.Caller.ID, definition, p.Args, p.Input)
	}
	return h
}

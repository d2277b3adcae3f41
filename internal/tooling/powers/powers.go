// Package powers says what a profile can do, and how two versions of one differ.
// It works from the compiled set that a server enforces, and needs no store.
package powers

import (
	"slices"
	"strconv"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// Powers is all that decides what a caller can see and do. The ledger stores it as JSON.
type Powers struct {
	Name       string          `json:"name"`
	File       string          `json:"-"`
	Tools      []Tool          `json:"tools"`
	Rights     []string        `json:"rights,omitempty"`
	Waived     []string        `json:"waived,omitempty"`
	Unmeasured []string        `json:"unmeasured,omitempty"`
	Mask       *mask.Mask      `json:"mask,omitempty"`
	Limits     []measure.Limit `json:"limits,omitempty"`
	Rules      []Rule          `json:"rules,omitempty"`
	Tables     Tables          `json:"tables,omitempty"`
	// Services are those of the operator's own that the tools reach.
	Services []Service `json:"services,omitempty"`
	// Reached names all that the tools reach.
	Reached []string `json:"-"`
	// Units has those of the operator's measures that the tools can move.
	Units map[measure.Name]measure.Unit `json:"units,omitempty"`
	// Offerings has, for each prompt and resource, a hash of what it says or reads.
	Offerings map[string]string `json:"offerings,omitempty"`
}

// A Tool is what a tool does, without its wording.
type Tool struct {
	Name     string `json:"name"`
	File     string `json:"-"`
	Service  string `json:"service"`
	Mutating bool   `json:"mutating,omitempty"`
	// OnlyBatches says that it does nothing but call the profile's other tools, under all their checks.
	OnlyBatches bool `json:"only_batches,omitempty"`
	// Toolset is set only where it decides whether the tool is served.
	Toolset string   `json:"toolset,omitempty"`
	Rights  []string `json:"rights,omitempty"`
	// Parts has a hash of each part whose changes cannot be judged.
	Parts      map[string]string `json:"parts"`
	Guards     []string          `json:"guards,omitempty"`
	Budgets    []Budget          `json:"budgets,omitempty"`
	Approval   string            `json:"approval,omitempty"`
	Lasts      time.Duration     `json:"lasts,omitempty"`
	UsesCaller bool              `json:"uses_caller,omitempty"`
	Sensitive  []string          `json:"sensitive,omitempty"`
	// SeesConcealed says that its own policy can test a value which the profile conceals.
	SeesConcealed bool `json:"sees_concealed,omitempty"`
}

// A Budget is a registry.Budget with its expressions as text.
type Budget struct {
	Name       string        `json:"name"`
	Amount     string        `json:"amount"`
	By         string        `json:"by,omitempty"`
	Max        int64         `json:"max"`
	Per        time.Duration `json:"per,omitempty"`
	Approvable bool          `json:"approvable,omitempty"`
}

// A Rule is a registry.Rule with its condition as text.
type Rule struct {
	Subject    string `json:"subject"`
	When       string `json:"when,omitempty"`
	Approvable bool   `json:"approvable,omitempty"`
	UsesCaller bool   `json:"uses_caller,omitempty"`
}

// Of returns the powers of a profile's holders.
func Of(set *registry.Set, p *registry.Profile) Powers {
	powers := Powers{Name: p.Name, File: p.File, Rights: p.Rights, Unmeasured: p.Unmeasured, Waived: p.Waived, Mask: p.Mask, Limits: p.Limits}
	tools := p.Tools
	if p.AllTools {
		// Which of them are served is up to each server's flags. The default profile shows their changes for both.
		tools = slices.DeleteFunc(slices.Clone(set.All()), func(t *registry.Tool) bool { return slices.Contains(p.Without, t.Name) })
		if powers.Rights, powers.Unmeasured = nil, nil; p.Name == registry.Unrestricted {
			tools, powers.Waived = nil, nil
		}
	}
	for _, t := range tools {
		tool := toolOf(t)
		if p.AllTools {
			tool.Toolset = t.Toolset
		}
		tool.SeesConcealed = looksUpConcealed(p, t)
		powers.Tools = append(powers.Tools, tool)
	}
	powers.addServices(p, tools)
	if slices.ContainsFunc(tools, (*registry.Tool).Queries) {
		powers.Tables = set.TablesOf(p).Origins()
	}
	for _, r := range p.Rules {
		powers.Rules = append(powers.Rules, ruleOf(r.Subject(), r))
	}
	return powers
}

func ruleOf(subject string, r registry.Rule) Rule {
	return Rule{subject, source(r.When), r.Approvable, r.When != nil && r.When.Uses("caller")}
}

func looksUpConcealed(p *registry.Profile, t *registry.Tool) bool {
	return slices.ContainsFunc(t.Lookups, func(l registry.Lookup) bool { return p.Mask.ConcealsIn(l.Type()) })
}

// OfSet returns the powers of each profile.
func OfSet(set *registry.Set) (all []Powers) {
	for _, p := range set.Profiles() {
		own := Of(set, p)
		if !p.AllTools {
			own.Offerings = offeringsOf(set.For(p))
		} else if own.Tools != nil {
			own.Offerings = offeringsOf(set.Everything())
		}
		all = append(all, own)
	}
	return all
}

func offeringsOf(set *registry.Set) map[string]string {
	offerings := map[string]string{}
	for _, p := range set.Prompts() {
		offerings["the prompt "+p.Name] = jsonvalue.Hash(p.Text, p.Arguments)
	}
	for _, r := range set.Resources() {
		offerings["the resource "+r.URI] = set.ToolOf(r)
	}
	return offerings
}

func toolOf(t *registry.Tool) Tool {
	var lookups []any
	for _, l := range t.Lookups {
		lookups = append(lookups, l.Name, l.All, l.Request.Fingerprint(), l.Fingerprint())
	}
	for _, f := range t.Finds {
		lookups = append(lookups, f.ID, f.Service.Name)
	}
	var steps []any
	for _, s := range t.Steps {
		// The one step of a tool that names a service is its input.
		if t.Composite {
			steps = append(steps, s.Name, s.Request.Fingerprint(), s.Fingerprint(), source(s.AtMost))
		}
	}
	var named []any
	for _, g := range t.Guards {
		if g.Naming != nil {
			named = append(named, g.Naming.Source)
		}
	}
	tool := Tool{
		Name: t.Name, File: t.File, Service: t.Request.Service.Name, Mutating: t.Mutating, Rights: t.Rights, Lasts: t.ApprovalLasts, UsesCaller: t.UsesCaller,
		Sensitive: t.Sensitive, OnlyBatches: onlyBatches(t),
		Parts: map[string]string{
			"arguments":  t.Arguments.Fingerprint(),
			"input":      t.Request.Fingerprint(),
			"lookups":    jsonvalue.Hash(lookups...),
			"steps":      jsonvalue.Hash(steps...),
			"naming":     jsonvalue.Hash(named...),
			"result":     jsonvalue.Hash(source(t.Result), t.Output.Fingerprint()),
			"idempotent": strconv.FormatBool(t.Repeatable()),
		},
	}
	for _, g := range t.Guards {
		tool.Guards = append(tool.Guards, g.Require.Source)
	}
	for _, b := range t.Budgets {
		tool.Budgets = append(tool.Budgets, Budget{b.Measure.Budget(), b.Amount.Source, source(b.Split), b.Max, b.Per, b.Approvable})
	}
	for _, r := range t.Rules {
		tool.Approval = r.When.Source
	}
	return tool
}

// A lookup would be a read of the tool's own.
func onlyBatches(t *registry.Tool) bool { return t.Batches() && len(t.Lookups) == 0 }

func source(p *expression.Program) string {
	if p == nil {
		return ""
	}
	return p.Source
}

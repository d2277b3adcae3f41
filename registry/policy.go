package registry

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A Policy is what a tool file puts between an agent and the service.
type Policy struct {
	Lookups []Lookup
	Guards  []Guard
	Budgets []Budget
	// Rules has the file's approval, if it has one. They are about the whole call.
	Rules []Rule
	// ApprovalLasts is how long a held call can be approved and repeated.
	ApprovalLasts time.Duration
}

// Guarded reports whether the policy can stop a call.
func (p Policy) Guarded() bool { return len(p.Guards)+len(p.Budgets)+len(p.Rules) > 0 }

// Mentions reports whether an expression of the policy has this word in it.
func (p Policy) Mentions(word string) bool {
	return slices.ContainsFunc(p.programs(), func(p *expression.Program) bool { return strings.Contains(p.Source, word) })
}

func (p Policy) programs() (programs []*expression.Program) {
	for _, g := range p.Guards {
		programs = append(programs, g.Require)
	}
	for _, b := range p.Budgets {
		programs = append(programs, b.Amount, b.Split)
	}
	for _, r := range p.Rules {
		programs = append(programs, r.When)
	}
	return slices.DeleteFunc(programs, func(p *expression.Program) bool { return p == nil })
}

// A Guard refuses a call unless Require holds.
type Guard struct {
	Require *expression.Program
	Message string
	// Naming gives what the message ends with, such as the items at fault. It may be nil.
	Naming *expression.Program
}

const (
	defaultApprovalMessage = "this call needs a person's approval"
	defaultApprovalLasts   = 24 * time.Hour
)

var (
	identifier    = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	reservedNames = strings.Fields("args caller data meta result request item steps plan let if else nil true false not and or in matches contains startsWith endsWith")
)

var callerType = &schema.Type{Kinds: schema.Object, Name: "caller", Fields: map[string]*schema.Type{
	"id":      {Kinds: schema.String},
	"kind":    {Kinds: schema.String, Enum: []string{"cli", "key", "stdio", "storekey", "token", "user"}},
	"profile": {Kinds: schema.String},
	"rights":  {Kinds: schema.Array, Elem: &schema.Type{Kinds: schema.String}},
}}

// isFreeName reports whether expressions can be given a value under this name.
func isFreeName(name string) bool {
	return identifier.MatchString(name) && !slices.Contains(reservedNames, name) && !expression.IsFunction(name)
}

func (l *loader) policy() {
	t := l.tool
	for _, node := range l.root.Get("guards").Items("guards") {
		if guardForm.Check(node, "a guard") {
			t.Guards = append(t.Guards, Guard{l.condition(node.Get("require"), "require"), node.Get("message").Text("message"), l.expression(node.Get("naming"), "naming")})
		}
	}
	for _, node := range l.root.Get("budgets").Items("budgets") {
		l.budget(node)
	}
	node := l.root.Get("approval")
	if approvalForm.Check(node, "approval") {
		t.Rules = append(t.Rules, Rule{
			When: l.condition(node.Get("when"), "when"), Approvable: true,
			Message: cmp.Or(node.Get("message").Text("message"), defaultApprovalMessage),
		})
	}
	t.ApprovalLasts = cmp.Or(duration(node.Get("expires"), "expires"), defaultApprovalLasts)

	for _, key := range []string{"budgets", "approval"} {
		if mutating, stated := l.root.Get("mutating").Bool("mutating"); stated && !mutating && l.root.Key(key) != nil {
			l.root.Key(key).Errorf("only a mutating tool can have %s; for a read, use guards", key)
		}
	}
}

func (l *loader) condition(node *toolfile.Node, what string) *expression.Program {
	program := l.expression(node, what)
	if program != nil {
		isCondition(node, what, program)
	}
	return program
}

// duration reads Go's durations, and whole days. It is 0 when the key is absent.
func duration(node *toolfile.Node, what string) time.Duration {
	text := node.Text(what)
	if text == "" {
		return 0
	}
	d, err := ParseDuration(text)
	if err != nil || d <= 0 {
		node.Errorf("%s must be a length of time such as 90m, 24h or 7d", what)
	}
	return d
}

// ParseDuration reads Go's durations, and whole days such as 7d.
func ParseDuration(text string) (time.Duration, error) {
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		return time.Duration(days) * 24 * time.Hour, nil
	}
	return time.ParseDuration(text)
}

// choice reads one of some words, or returns "".
func choice(node *toolfile.Node, what string, words ...string) string {
	word := node.Text(what)
	if word != "" && !slices.Contains(words, word) {
		node.Errorf("%s cannot be %q%s", what, word, suggest.Hint(word, words))
		return ""
	}
	return word
}

// typed compiles an expression that must give one of the kinds.
func (l *loader) typed(node *toolfile.Node, what string, kinds schema.Kind) *expression.Program {
	program := l.expression(node, what)
	if program == nil {
		return nil
	}
	if err := program.Type.Fits(&schema.Type{Kinds: kinds}); err != nil {
		node.Errorf("%s %v", what, err)
	} else if program.Type.Optional() {
		node.Warnf("%s may be absent, and the call is then refused; give it a fallback with ??", what)
	}
	return program
}

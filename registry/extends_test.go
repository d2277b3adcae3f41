package registry_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// family is a folder of three tools and no include. Each profile's text starts with its name.
func family(profiles ...string) registry.Options {
	const tool = "{name: %s, description: d, service: %s, rights: [orders.read], mutating: %t}"
	files := fstest.MapFS{
		"orders.yaml":   {Data: fmt.Appendf(nil, tool, "list_orders", "orders.list", false)},
		"invoices.yaml": {Data: fmt.Appendf(nil, tool, "list_invoices", "{route: GET /api/admin/x/invoices}", false)},
		"award.yaml":    {Data: fmt.Appendf(nil, tool, "award", "{route: POST /api/admin/x/award}", true)},
	}
	for _, text := range profiles {
		name, _, _ := strings.Cut(text, "\n")
		files[name+".yaml"] = &fstest.MapFile{Data: []byte("kind: profile\nname: " + text)}
	}
	return registry.Options{Files: files}
}

func profileIn(t *testing.T, opts registry.Options, name string) *registry.Profile {
	t.Helper()
	set, findings := opts.Load(nil)
	if set == nil {
		t.Fatal(findings)
	}
	p, err := set.Profile(name)
	kit.Check(t, err)
	return p
}

func toolsOf(p *registry.Profile) string {
	var names []string
	for _, tool := range p.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func TestAChainOfProfilesAddsUp(t *testing.T) {
	t.Parallel()
	opts := family(
		"a\nextends: b\ntools: [list_orders]\nhide: [cost]\nmask: [phone]\nwaive: [price_of_zero]\nrules: [{measure: refunded, then: refuse}]",
		"b\nextends: c\nwithout: [list_*, award]\nmask: [email]\nlimits: [{measure: changes, max: 7, per: 1d}, {measure: changes, max: 8, per: 1h, by: caller}]",
		"c\ntools: [list_orders, award]\nunmeasured: all\nwaive: [refunded_return]\nrules: [{measure: changes, then: approve}]\n"+
			"limits: [{measure: changes, max: 1, per: 24h}, {measure: changes, max: 2, per: 1h}, {measure: changes, max: 3, per: 24h, over: approve}]\n"+
			"tests: [{name: n, tool: award, error: e}]",
		"d\nextends: c",
	)
	a := profileIn(t, opts, "a")
	var limits []int64
	for _, limit := range a.Limits {
		limits = append(limits, limit.Max)
	}
	kit.Equal(t, "tools", toolsOf(a), "list_orders")
	kit.Equal(t, "limits", fmt.Sprint(limits), "[7 2 8]")
	kit.Equal(t, "mask", fmt.Sprint(a.Mask.Masked, a.Mask.Hidden), "[email phone] [cost]")
	kit.Equal(t, "waived", fmt.Sprint(a.Waived), "[price_of_zero refunded_return]")
	kit.Equal(t, "rules", len(a.Rules), 2)
	kit.Equal(t, "tests", len(a.Cases), 0)
	kit.Equal(t, "unmeasured, without the tool", len(a.Unmeasured), 0)
	kit.Equal(t, "unmeasured, with it", fmt.Sprint(profileIn(t, opts, "d").Unmeasured), "[award]")
	kit.Equal(t, "the parent's mask", fmt.Sprint(profileIn(t, opts, "b").Mask.Masked), "[email]")
}

func TestAllToolsOnEitherSide(t *testing.T) {
	t.Parallel()
	opts := family(
		"fewer\nextends: default\nwithout: [award, list_invoices]\nmask: [email]",
		"heir\nextends: fewer",
		"some\nextends: default\nwithout: [award, list_invoices]",
		"back\nextends: some\ntools: [award]",
		"narrow\ntools: [list_orders]\nunmeasured: all",
		"wide\nextends: narrow\ntools: all",
	)
	for name, want := range map[string]string{
		"fewer": "list_orders",
		"heir":  "list_orders",
		"back":  "award list_orders",
		"wide":  "award list_invoices list_orders",
	} {
		p := profileIn(t, opts, name)
		kit.Equal(t, "the tools of "+name, toolsOf(p), want)
		kit.Equal(t, name+" has whatever else is served", p.AllTools, true)
	}
	kit.Equal(t, "a parent's all covers an added tool", len(profileIn(t, opts, "wide").Unmeasured), 0)
}

func TestWhichParentANameMeans(t *testing.T) {
	t.Parallel()
	opts := family(
		"manager\nextends: manager\ntools: [award]\nlimits: [{measure: changes, max: 5, per: 1h}, {measure: offers, max: 1, per: 24h}]",
		"ours\nextends: manager",
		"theirs\nextends: builtin/manager",
	)
	kit.Equal(t, "its own name", toolsOf(profileIn(t, opts, "manager")), "award list_orders")
	kit.Equal(t, "the folder's", toolsOf(profileIn(t, opts, "ours")), "award list_orders")
	kit.Equal(t, "the built-in one", toolsOf(profileIn(t, opts, "theirs")), "list_orders")

	want := fmt.Sprint(profileIn(t, registry.Options{}, "default").Limits)
	kit.Equal(t, "default", fmt.Sprint(profileIn(t, opts, "default").Limits), want)
	copied, err := fs.ReadFile(gocommercemcp.Tools(), "profiles/default.yaml")
	kit.Check(t, err)
	opts.Files.(fstest.MapFS)["default.yaml"] = &fstest.MapFile{Data: copied}
	kit.Equal(t, "a copy of default", fmt.Sprint(profileIn(t, opts, "default").Limits), want)
}

func TestAnIncludesExceptionsAreNotInherited(t *testing.T) {
	t.Parallel()
	p := profileIn(t, withProfile("{kind: profile, name: manager, extends: manager}"), "manager")
	kit.Equal(t, "a tool that is left out", p.Has("create_discount"), false)
	kit.Equal(t, "another", p.Has("refund_order"), true)
}

func TestFindingsOfExtends(t *testing.T) {
	t.Parallel()
	for want, profiles := range map[string][]string{
		`p.yaml:3:10: there is no profile "supprot" to extend; did you mean "support"?`: {"p\nextends: supprot"},
		`p.yaml:3:10: there is no profile "Desk" to extend; did you mean "desk"?`:       {"p\nextends: Desk", "desk\ntools: []"},
		`p.yaml:3:10: there is no built-in profile "p" to extend`:                       {"p\nextends: p"},
		"p.yaml:3:10: extends must be text":                                             {"p\nextends: [support, analyst]"},
		"c.yaml:3:10: these profiles extend each other: c → a → b → c":                  {"a\nextends: b", "b\nextends: c", "c\nextends: a", "d\nextends: a"},
		"p.yaml:3:10: unrestricted can be given only at the command line":               {"p\nextends: unrestricted"},
		"default.yaml:3:10: unrestricted can be given only at the command line":         {"default\nextends: builtin/unrestricted"},
		"p.yaml:3:10: the reply of GET /api/admin/x/invoices has no known fields":       {"p\nextends: q\nmask: [email]", "q\ntools: [list_invoices]"},
		"p.yaml:4:9: the reply of GET /api/admin/x/invoices has no known fields":        {"p\nextends: support\ntools: [list_invoices]"},
		`p.yaml:4:11: there is no tool "awrd"; did you mean "award"?`:                   {"p\nextends: default\nwithout: [awrd]"},
		`p.yaml:4:11: warning: the profile has no tool "award"`:                         {"p\nextends: support\nwithout: [award]"},
		"p.yaml:4:9: warning: default has whichever tools the server serves":            {"p\nextends: default\ntools: [award]"},
		"p.yaml:3:10: warning: this folder has none of the tools of merchandiser":       {"p\nextends: merchandiser"},
		`"tools"`: {"p\nmask: [email]"},
	} {
		_, findings := family(profiles...).Load(nil)
		kit.Contains(t, findings.String(), want)
		kit.Equal(t, "findings in "+findings.String(), len(findings), 1)
	}
}

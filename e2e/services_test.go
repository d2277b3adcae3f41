package e2e

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

const (
	pointsPath  = "/api/admin/x/points/{order_id}"
	pointsRoute = "POST " + pointsPath + "/grant"
	grantPoints = `{"order_id":10,"amount_minor":700}`
	refundSome  = `{"order_id":10,"amount_minor":100}`
)

// pointsFiles add a module's two routes to the built-in tools.
var pointsFiles = map[string]string{
	"include.yaml": "{kind: include, from: builtin}",
	"measure.yaml": "{kind: measure, name: points_given, unit: money, label: loyalty credit given}",
	"get.yaml": `kind: service
name: points.get
description: The points of an order.
route: GET ` + pointsPath + `
rights: [orders.read]
input: {properties: {order_id: {type: integer}}}
output: {type: object, required: [balance_minor], properties: {balance_minor: {type: integer}}}
`,
	"grant.yaml": `kind: service
name: points.grant
description: Add points.
route: ` + pointsRoute + `
rights: [orders.refund]
input:
  required: [amount_minor]
  properties: {order_id: {type: integer}, amount_minor: {type: integer, description: In cents.}}
effect:
  record: points
  id: request.order_id
  reads: [{name: points, service: points.get, input: {order_id: request.order_id}}]
  measures: {points_given: request.amount_minor}
  refusals: [{when: request.amount_minor > 9000, message: That is too much.}]
  summary: ["Grant {money request.amount_minor} to {record}"]
`,
	"tool.yaml": `name: grant
description: Grant points.
service: points.grant
rights: [orders.refund]
mutating: true
arguments: {type: object, required: [order_id, amount_minor], properties: {order_id: {type: integer}, amount_minor: {type: integer}}}
`,
	"profile.yaml": `kind: profile
name: clerk
tools: [grant, refund_order, my_limits]
limits:
  - {measure: points_given, max: 5.00 USD, per: 24h, over: approve}
  - {measure: refunded, max: 0.50 USD, per: 24h, over: approve}
`,
}

// pointsModule answers every request for points with one balance.
func pointsModule(store http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/api/admin/x/points") {
			store.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"data":{"balance_minor":40}}`)
	})
}

// A pointsFolder is a home whose tools.d has pointsFiles.
type pointsFolder struct{ *kit.Home }

func withPoints(t *testing.T, home *kit.Home) pointsFolder {
	t.Helper()
	home.Tools = filepath.Join(home.Dir, "tools.d")
	for name, text := range pointsFiles {
		kit.WriteFile(t, filepath.Join(home.Tools, name), text)
	}
	return pointsFolder{home}
}

func pointsShop(t *testing.T) pointsFolder {
	t.Helper()
	return withPoints(t, kit.NewStore(t, kit.StoreConfig{Wrap: pointsModule}).Home(t))
}

func (f pointsFolder) edit(t *testing.T, name, old, edited string) {
	t.Helper()
	path := filepath.Join(f.Tools, name)
	text := readFile(t, path)
	kit.Contains(t, text, old)
	saveByRename(t, path, strings.Replace(text, old, edited, 1))
}

func (f pointsFolder) copyOrderServices(t *testing.T) {
	t.Helper()
	kit.WriteFile(t, filepath.Join(f.Tools, "copy.yaml"), readFile(t, "../tools.d/services/orders.yaml"))
}

func TestAServiceReloadsWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	f := pointsShop(t)
	server := f.Serve(t, "--profile", "clerk")
	const small = `{"order_id":10,"amount_minor":20}`

	f.edit(t, "grant.yaml", "> 9000", "> 10")
	kit.Contains(t, server.AwaitLog(t, reloaded), "own_services=2", "own_measures=1")
	server.Call(t, "grant", small).Refused(t, "too much")

	f.edit(t, "grant.yaml", "> 10, message: That is too much.}]\n  summary: [\"Grant {money request.amount_minor}", "> 99, message: No.}]\n  summary: [\"Grant {money request.amount}")
	kit.Contains(t, server.AwaitLog(t, "reload refused"), "grant.yaml:15:")
	server.Call(t, "grant", small).Refused(t, "too much")

	f.edit(t, "grant.yaml", "request.amount}", "request.amount_minor}")
	server.AwaitLog(t, reloaded)
	server.Call(t, "grant", small).OK(t)

	// The service is sound by itself, but the tool no longer fits it.
	f.edit(t, "grant.yaml", "name: points.grant", "name: points.give")
	kit.Contains(t, server.AwaitLog(t, "reload refused"), "tool.yaml:3:10", "points.grant")
	server.Call(t, "grant", `{"order_id":6,"amount_minor":20}`).OK(t)
}

func TestAnEditOfAServiceEndsTheApprovalsThatRestOnIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		tool, arguments, file, old, edited string
		ends                               bool
	}{
		"its effect":            {"grant", grantPoints, "grant.yaml", "> 9000", "> 9001", true},
		"what its effect reads": {"grant", grantPoints, "get.yaml", "x/points/", "x/points2/", true},
		"under a built-in tool": {"refund_order", refundSome, "copy.yaml", "timeout: 62s", "timeout: 61s", true},
		"its description":       {"grant", grantPoints, "grant.yaml", "Add points.", "Give points.", false},
		"a field's description": {"grant", grantPoints, "grant.yaml", "In cents.", "In minor units.", false},
		"another service":       {"refund_order", refundSome, "grant.yaml", "> 9000", "> 9001", false},
	} {
		for how, restarts := range map[string]bool{"reload": false, "restart": true} {
			t.Run(name+"/"+how, func(t *testing.T) {
				t.Parallel()
				f := pointsShop(t)
				if c.file == "copy.yaml" {
					f.copyOrderServices(t)
				}
				server := f.Serve(t, "--profile", "clerk")
				id := held(t, server.Call(t, c.tool, kit.JSON(c.arguments)))
				f.Run(t, append([]string{"approvals", "approve", id}, f.Flags...)...).Want(t, 0, "approved")
				if restarts {
					server.Stop(t)
					f.edit(t, c.file, c.old, c.edited)
					server = f.Serve(t, "--profile", "clerk")
				} else {
					f.edit(t, c.file, c.old, c.edited)
					server.AwaitLog(t, reloaded)
				}
				if again := server.Call(t, c.tool, kit.JSON(c.arguments)); c.ends {
					kit.Equal(t, "a new approval is asked for", held(t, again) != id, true)
				} else {
					again.OK(t)
				}
			})
		}
	}
}

func TestAServiceCannotHaveARouteThatNoAgentShould(t *testing.T) {
	t.Parallel()
	f := withPoints(t, kit.NewHome(t))
	for path, why := range map[string]string{
		"/api/admin/superusers/{order_id}":          "grants access",
		"/api/admin/SuperUsers/{order_id}":          "grants access",
		"/api/Admin/superusers/{order_id}":          "grants access",
		"/api/admin/{order_id}":                     "could become",
		"/api/admin/reports/{order_id}":             "raw SQL",
		"/api/admin/API-Keys/{order_id}":            "credentials",
		"/api/admin/Auth-Login/{order_id}":          "credentials",
		"/api/admin/orders/{order_id}/Access-Token": "credentials",
		"/api/admin/x/MCP/{order_id}":               "this server's own route",
	} {
		withText := strings.NewReplacer(pointsRoute, "POST "+path, "order_id: {type: integer}", "order_id: {type: [integer, string]}")
		kit.WriteFile(t, filepath.Join(f.Tools, "grant.yaml"), withText.Replace(pointsFiles["grant.yaml"]))
		t.Run(path, func(t *testing.T) { f.Run(t, "validate").Want(t, 1, "grant.yaml:4:8", why) })
	}
}

func TestABindingCannotGoRoundAnOwnService(t *testing.T) {
	t.Parallel()
	f := withPoints(t, kit.NewHome(t))
	for _, path := range []string{"points/{order_id}/grant", "points/10/grant", "Points/{order_id}/GRANT", "points/10/{order_id}"} {
		binding := strings.NewReplacer("name: grant", "name: round", "points.grant", `{route: "POST /api/admin/x/`+path+`"}`)
		kit.WriteFile(t, filepath.Join(f.Tools, "round.yaml"), binding.Replace(pointsFiles["tool.yaml"]))
		f.Run(t, "validate").Want(t, 1, "round.yaml:3:", `write "service: points.grant"`)
	}
}

func TestTheEditorSchemaKnowsServicesAndMeasures(t *testing.T) {
	t.Parallel()
	f := withPoints(t, kit.NewHome(t))
	exit := f.Run(t, "schema")
	exit.Want(t, 0, `"points.grant"`, `"points_given"`)
	editor, err := schema.Decode([]byte(exit.Stdout))
	kit.Check(t, err)
	check := func(text string) error { return editor.Validate(toolfile.Parse("a.yaml", []byte(text)).Root.Value()) }
	for _, dir := range []string{"../tools.d", f.Tools} {
		kit.Check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".yaml" {
				if err := check(readFile(t, path)); err != nil {
					t.Errorf("%s: %v", path, err)
				}
			}
			return err
		}))
	}
	for old, misspelt := range map[string]string{"points_given:": "points_gven:", "refusals:": "refusls:"} {
		kit.Equal(t, misspelt+" is marked", check(strings.Replace(pointsFiles["grant.yaml"], old, misspelt, 1)) != nil, true)
	}
}

func TestOwnServicesAndMeasuresAreShown(t *testing.T) {
	t.Parallel()
	f := pointsShop(t)
	f.Run(t, "validate").Want(t, 0, "2 services, 1 measure")
	f.Run(t, "services", "--tools", f.Tools, "points.grant").Want(t, 0, "grant.yaml", "measure points_given")
	f.Run(t, "services", "--tools", "builtin", "points.grant").Want(t, 2, "unknown service")
	f.Run(t, "explain", "clerk").Want(t, 0, "Services of your own", "points.grant, which calls "+pointsRoute, "loyalty credit given: $5.00")
	f.Run(t, "explain", "default").Want(t, 0, "loyalty credit given, through grant")

	server := f.Serve(t, "--profile", "clerk")
	server.Call(t, "grant", `{"order_id":6,"amount_minor":200}`).OK(t)
	kit.Contains(t, string(server.Call(t, "my_limits", "").OK(t)), "loyalty credit given a day up to $5.00", "$3.00")
	id := held(t, server.Call(t, "grant", grantPoints))
	for route, figure := range map[string]string{"overview": "$2.00", "limits": "$5.00", "approvals/" + id + "/review": "$7.00"} {
		kit.Contains(t, string(server.Data(t, "/api/admin/x/mcp/"+route)), "Loyalty credit given", figure)
	}
}

func TestAnOwnServiceWithNoEffectMayReachOutside(t *testing.T) {
	t.Parallel()
	f := pointsShop(t)
	bare, _, _ := strings.Cut(pointsFiles["grant.yaml"], "effect:")
	kit.WriteFile(t, filepath.Join(f.Tools, "grant.yaml"), bare)
	kit.WriteFile(t, filepath.Join(f.Tools, "profile.yaml"), "{kind: profile, name: clerk, tools: [grant]}")
	kit.Tools(t, f.Serve(t, "--profile", "clerk")).Want(t, `[{"name":"grant","annotations":{"openWorldHint":null}}]`)
}

func TestDoctorChecksOwnServices(t *testing.T) {
	t.Parallel()
	f := pointsShop(t)
	f.Run(t, f.Args("doctor")...).Want(t, 1, pointsRoute+" is not in the store's /doc", "GET "+pointsPath+" matches its schema")
	f.edit(t, "get.yaml", "balance_minor: {type: integer}", "balance_minor: {type: string}")
	f.Run(t, f.Args("doctor")...).Want(t, 1, "correct the output of points.get in", "get.yaml")
}

func TestDiffJudgesServicesAndMeasures(t *testing.T) {
	t.Parallel()
	const refusal = "{when: request.amount_minor > 9000, message: That is too much.}"
	for _, c := range []struct {
		file, old, edited string
		code              int
		want              string
	}{
		{"grant.yaml", "Add points.", "Give points.", 0, "No power has changed"},
		{"grant.yaml", "In cents.", "In minor units.", 0, "No power has changed"},
		{"measure.yaml", "loyalty credit", "credit", 0, "No power has changed"},
		{"grant.yaml", refusal, refusal + ", {when: request.amount_minor < 0, message: No.}", 0, "narrower  clerk: the service points.grant now refuses when"},
		{"grant.yaml", "  summary:", "  holds: [{name: large, when: request.amount_minor > 50, message: Large.}]\n  summary:", 0, "now holds large"},
		{"grant.yaml", "> 9000", "> 9001", 1, "no longer refuses when request.amount_minor > 9000"},
		{"grant.yaml", "points_given: request.amount_minor", "points_given: 0", 1, `points.grant has a changed "effect"`},
		{"grant.yaml", "description: In cents.", "minimum: -5", 1, `points.grant has a changed "input"`},
		{"grant.yaml", "effect:", "idempotent: true\neffect:", 1, `points.grant has a changed "declaration"`},
		{"get.yaml", "{type: integer}}}\noutput: {type: object,", "{type: integer}}}\noutput: {type: object, maxProperties: 9,", 1, `points.get has a changed "output"`},
		{"grant.yaml", pointsRoute, "POST /api/admin/orders/{order_id}/refund", 1, "takes the route of the built-in orders.refund"},
		{"measure.yaml", "unit: money", "unit: count", 1, "points_given has another unit: money → count"},
		{"copy.yaml", "timeout: 62s", "timeout: 61s", 1, "orders.refund, which replaces the built-in one"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			f := withPoints(t, kit.NewHome(t))
			kit.WriteFile(t, filepath.Join(f.Tools, "profile.yaml"), "{kind: profile, name: clerk, tools: [grant, refund_order]}")
			if c.file == "copy.yaml" {
				f.copyOrderServices(t)
			}
			kit.Check(t, os.CopyFS(filepath.Join(f.Dir, "old"), os.DirFS(f.Tools)))
			f.edit(t, c.file, c.old, c.edited)
			f.Run(t, "diff", "--fail-on-wider", "old", "tools.d").Want(t, c.code, c.want)
			if c.file == "copy.yaml" {
				f.Run(t, "diff", "--fail-on-wider", "tools.d", "old").Want(t, 1, "orders.refund is no longer your own")
			}
		})
	}
}

// Package answers holds the built mcpctl to the right answer where a wrong one would pass for success.
// docs/sandbox.md lists the records that the tests rely on.
package answers

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMain(m *testing.M) { kit.Main(m) }

const (
	asJSON = "Content-Type: application/json"
	// Orders to these addresses have no tax.
	inBath = `{"line1":"1 High St","city":"Bath","postal_code":"BA1 1AA","country":"GB"}`
	inYork = `{"line1":"2 Low St","city":"York","postal_code":"YO1 1AA","country":"GB"}`
)

func jsonf(format string, args ...any) kit.JSON { return kit.JSON(fmt.Sprintf(format, args...)) }

func decode[T any](t *testing.T, text kit.JSON) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %.2000s", err, text)
	}
	return value
}

// quoted returns the pattern's group in a reply's text.
func quoted(t *testing.T, pattern string, reply kit.Reply) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(kit.TextOf(reply))
	if found == nil {
		t.Fatalf("no %s in: %.2000s", pattern, kit.TextOf(reply))
	}
	return found[1]
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in: %.2000s", part, text)
		}
	}
}

func replaced(t *testing.T, text, old, replacement string) string {
	t.Helper()
	kit.Contains(t, text, old)
	return strings.Replace(text, old, replacement, 1)
}

// with adds members to an object.
func with(object kit.JSON, members string) kit.JSON { return jsonf("{%s,%s", members, object[1:]) }

func day(fromToday int) string {
	return time.Now().UTC().AddDate(0, 0, fromToday).Format(time.DateOnly)
}

// A shop is a store with a server before it.
type shop struct {
	*kit.Store
	home   *kit.Home
	server *kit.Server
	// owner is signed in at the server.
	owner kit.Client
}

// newShop takes the text of further tool files.
func newShop(t *testing.T, cfg kit.StoreConfig, files ...string) shop {
	t.Helper()
	s := shop{Store: kit.NewStore(t, cfg)}
	s.home = s.Home(t)
	s.home.Tools = filepath.Join(s.home.Dir, "tools")
	for i, text := range append(files, "kind: include\nfrom: builtin\n") {
		kit.WriteFile(t, filepath.Join(s.home.Tools, fmt.Sprintf("file%d.yaml", i)), text)
	}
	s.server = s.home.Serve(t, "--toolsets", "all")
	s.owner = s.server.As(s.SignIn(t, "owner"))
	return s
}

func plainShop(t *testing.T, files ...string) shop {
	t.Helper()
	return newShop(t, kit.StoreConfig{}, files...)
}

// passing is an operator's own tool, which hands its arguments to a service that writes.
func passing(name, service, right, properties string) string {
	return fmt.Sprintf("name: %s\ndescription: A tool.\nservice: %s\nrights: [%s]\nmutating: true\narguments: {type: object, properties: {%s}}\n",
		name, service, right, properties)
}

func send(t *testing.T, to kit.Client, method, path string, body kit.JSON) kit.JSON {
	t.Helper()
	response := to.Do(t, method, path, body, asJSON)
	if response.Status/100 != 2 {
		t.Fatalf("%s %s: HTTP %d: %s", method, path, response.Status, response.Body)
	}
	return response.Body.Get("data")
}

func (s shop) run(t *testing.T, command string, flags ...string) kit.Exit {
	t.Helper()
	return s.home.Run(t, append(append(strings.Fields(command), s.home.Flags...), flags...)...)
}

func (s shop) approve(t *testing.T, held kit.Reply) {
	t.Helper()
	s.run(t, "approvals approve", approvalOf(t, held)).Want(t, 0)
}

func approvalOf(t *testing.T, held kit.Reply) string {
	t.Helper()
	return quoted(t, `held for approval (\d+)`, held)
}

// undo takes back all that an agent has done.
func (s shop) undo(t *testing.T, a agent, flags ...string) kit.Exit {
	t.Helper()
	return s.run(t, "undo", append(flags, "--caller", a.id, "--since", "1h")...)
}

// An agent is the official SDK's client, which shares no code with the server.
type agent struct {
	*mcp.ClientSession
	id string
}

// agent connects with a new key, whose name is made from the test's.
func (s shop) agent(t *testing.T, profile string) agent {
	t.Helper()
	name := fmt.Sprintf("%s-%x", profile, hash(t.Name()))
	if profile == "unrestricted" {
		// Only the command gives a profile that has no limit.
		made := s.run(t, "keys create", "--name", name, "--profile", profile, "--tools", s.home.Tools)
		made.Want(t, 0)
		return agent{s.connect(t, strings.TrimSpace(made.Stdout)), "key:" + name}
	}
	key := send(t, s.owner, http.MethodPost, "/api/admin/x/mcp/keys", jsonf(`{"name":%q,"profile":%q}`, name, profile))
	return agent{s.connect(t, key.Get("secret").Text()), "key:" + name}
}

func (s shop) connect(t *testing.T, token string) *mcp.ClientSession {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: s.owner.URL + "/mcp", HTTPClient: &http.Client{Transport: kit.Bearer(token)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "answers", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, session.Close()) })
	return session
}

func (a agent) try(t *testing.T, tool string, arguments kit.JSON) kit.Reply {
	t.Helper()
	result, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	kit.Check(t, err)
	return kit.Reply{JSON: kit.Encode(t, map[string]*mcp.CallToolResult{"result": result})}
}

func (a agent) call(t *testing.T, tool string, arguments kit.JSON) kit.JSON {
	t.Helper()
	return a.try(t, tool, arguments).OK(t)
}

// notice makes a call, and wants the parts both in its dry run and in its result's notice.
func (a agent) notice(t *testing.T, tool string, arguments kit.JSON, parts ...string) kit.JSON {
	t.Helper()
	kit.Contains(t, string(a.call(t, tool, with(arguments, `"dry_run":true`))), parts...)
	result := a.call(t, tool, arguments)
	kit.Contains(t, result.Get("notice").Text(), parts...)
	return result
}

// held wants a call to wait for a person, and its answer to have the parts.
func (a agent) held(t *testing.T, tool string, arguments kit.JSON, parts ...string) kit.Reply {
	t.Helper()
	reply := a.try(t, tool, arguments)
	reply.Refused(t, append(parts, "held for approval")...)
	return reply
}

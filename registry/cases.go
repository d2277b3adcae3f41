package registry

import (
	"encoding/json"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A Case is one entry of a file's tests.
type Case struct {
	Name string
	Line int
	// Tool is called by the holder of Profile, which is "" for Unrestricted.
	Tool, Profile string
	// Setup are calls that must succeed first.
	Setup     []SetupCall
	Arguments json.RawMessage
	// Rights are the caller's: the tool's own, unless the case names others.
	Rights []string
	// Reply stands in for the store on the tool's own route, if set.
	Reply *Reply
	// Replies do so on the routes of the services that they name.
	Replies []Replies
	// Either every Expect holds, or the call fails with Error in its text.
	Expect    []Expectation
	Error     string
	ErrorLine int
}

// A SetupCall prepares the sandbox for a case.
type SetupCall struct {
	Tool      string
	Arguments json.RawMessage
	Line      int
}

// A Reply is a canned answer of the store.
type Reply struct {
	Status int
	Body   json.RawMessage
}

// Replies are the answers of one route, in turn. The last one repeats.
type Replies struct {
	Route   store.Endpoint
	Answers []Reply
}

// An Expectation is a condition over result, args and request.
type Expectation struct {
	*expression.Program
	Line int
}

// requestType describes what the tool sent to the store.
var requestType = &schema.Type{Kinds: schema.Object, Name: "request", Fields: map[string]*schema.Type{
	"method": {Kinds: schema.String}, "path": {Kinds: schema.String},
	"query": {Kinds: schema.Object, Rest: schema.Unknown()}, "body": schema.Unknown(),
}}

// cases reads the file's tests. toolOf gives the tool that one calls, or nil to leave it out.
func (l *loader) cases(allowed toolfile.Form, toolOf func(test *toolfile.Node) *Tool) (cases []Case) {
	names := map[string]bool{}
	for _, node := range l.root.Get("tests").Items("tests") {
		if !allowed.Check(node, "a test") {
			continue
		}
		tool := toolOf(node)
		if tool == nil {
			continue
		}
		types := expression.Types{"result": tool.resultType, "args": schema.Unknown(), "request": requestType, "requests": {Kinds: schema.Array, Elem: requestType}}
		if tool.Arguments != nil {
			types["args"] = tool.Arguments.Type("args")
		}
		c := Case{Name: node.Get("name").Text("name"), Line: node.Span().Line, Arguments: argumentsOf(node), Rights: tool.Rights, Tool: tool.Name}
		if c.Profile = node.Get("profile").Text("profile"); c.Profile != "" {
			l.marks["profile "+c.Profile] = node.Get("profile").Span()
		}
		if names[c.Name] && c.Name != "" {
			node.Get("name").Errorf("another test of this file is named %q; rename one", c.Name)
		}
		names[c.Name] = true
		if rights := node.Get("rights"); rights != nil {
			c.Rights = l.rightList(rights.Items("rights"))
		}
		for _, call := range node.Get("setup").Items("setup") {
			setupForm.Check(call, "a setup call")
			c.Setup = append(c.Setup, SetupCall{call.Get("tool").Text("tool"), argumentsOf(call), call.Span().Line})
		}
		c.Reply = readReply(node.Get("reply"))
		c.Replies = l.replies(node, tool)
		l.verdict(&c, node, types)
		cases = append(cases, c)
	}
	return cases
}

func argumentsOf(owner *toolfile.Node) json.RawMessage {
	owner.Get("args").Entries("args")
	return jsonvalue.MustEncode(owner.Get("args").Value())
}

func (l *loader) replies(test *toolfile.Node, tool *Tool) (all []Replies) {
	for _, entry := range test.Get("replies").Entries("replies") {
		name := entry.Key.Text("a service's name")
		answers := readAnswers(entry.Value)
		switch c, err := l.cat.find(name); {
		case l.cat.broken[name]:
		case err != nil:
			entry.Key.Errorf("%v", err)
		case c.Route.Path == "":
			entry.Key.Errorf("%s is not a route of the store, so no reply can stand in for it", name)
		case test.Get("reply") != nil && tool.Request != nil && tool.Request.Service == c:
			entry.Key.Errorf("reply already stands in for %s; keep one of the two", name)
		default:
			all = append(all, Replies{c.Route, answers})
		}
	}
	return all
}

func readAnswers(node *toolfile.Node) (answers []Reply) {
	items := []*toolfile.Node{node}
	if node.IsList() {
		items = node.Items("replies")
	}
	if len(items) == 0 {
		node.Errorf("this list needs at least one reply")
	}
	for _, item := range items {
		if reply := readReply(item); reply != nil {
			answers = append(answers, *reply)
		}
	}
	return answers
}

func readReply(node *toolfile.Node) *Reply {
	if !replyForm.Check(node, "reply") {
		return nil
	}
	reply := &Reply{Status: http.StatusOK}
	if status := node.Get("status"); status != nil {
		if reply.Status, _ = status.Value().(int); reply.Status < 200 || reply.Status > 599 {
			status.Errorf("status must be an HTTP status, from 200 to 599")
		}
	}
	body := node.Get("body")
	if reply.Status/100 == 2 && reply.Status != http.StatusNoContent && body.Get("data") == nil {
		node.Errorf("the store wraps what it answers, so write body: {data: …}")
	}
	if reply.Status/100 == 4 && body.Get("error").Get("code") == nil {
		node.Warnf("this reads as a proxy's answer; the store's refusal is body: {error: {code: not_found, message: …}}")
	}
	if body != nil {
		reply.Body = jsonvalue.MustEncode(body.Value())
	}
	return reply
}

func (l *loader) verdict(c *Case, node *toolfile.Node, types expression.Types) {
	expect, failure := node.Get("expect"), node.Get("error")
	conditions := []*toolfile.Node{expect}
	if expect.IsList() {
		conditions = expect.Items("expect")
	}
	if (expect == nil) == (failure == nil) || len(conditions) == 0 {
		node.Errorf("a test needs either expect, a condition on the result, or error, part of a refusal's text")
		return
	}
	if failure != nil {
		c.Error, c.ErrorLine = failure.Text("error"), failure.Span().Line
		return
	}
	for _, condition := range conditions {
		program := l.compile(condition, "expect", types, testsMayFail)
		if program == nil || !isCondition(condition, "expect", program) {
			continue
		}
		if !program.Uses("result") && !program.Uses("request") && !program.Uses("requests") {
			condition.Errorf("this looks at neither result nor request, so it tests nothing")
		}
		c.Expect = append(c.Expect, Expectation{program, condition.SpanAt(0, 1).Line})
	}
}

// testsMayFail drops the warnings about absent values: a test that meets one fails, as it should.
func testsMayFail(p expression.Problem) bool { return p.Absent }

func isCondition(node *toolfile.Node, what string, program *expression.Program) bool {
	if err := program.Type.Fits(&schema.Type{Kinds: schema.Bool}); err != nil {
		node.Errorf("%s %v; compare it with something", what, err)
		return false
	}
	return true
}

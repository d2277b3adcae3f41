package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/bom"
)

// A Message is a JSON-RPC message, read as far as a transport needs.
type Message struct {
	Method string
	// ID is nil for a notification.
	ID json.RawMessage
	// Tool is the name in a tools/call.
	Tool string
	// Revision is the one that the message names, or "".
	Revision string
	// Unanswered marks a notification or a client's response, which JSON-RPC never answers, however faulty.
	Unanswered bool

	arguments json.RawMessage
	// versioned marks a call that names its revision in _meta, as those from 2026-07-28 on do.
	versioned bool
	// progressToken is nil unless the client has asked for progress.
	progressToken json.RawMessage
	// traceParent and traceState continue the client's trace.
	traceParent, traceState string
	// rest is the message without the arguments of a call or a prompt. mcp-go would refuse
	// some (a huge exponent) before the dispatcher could put the attempt on the trail.
	rest []byte
}

// An Error is a JSON-RPC error.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// JSONRPCError lets a handler answer with this code.
func (e *Error) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{JSONRPC: mcp.JSONRPC_VERSION, Error: mcp.JSONRPCErrorDetails{Code: e.Code, Message: e.Message}}
}

// Reply returns the error as the answer to the request with this id, which may be nil.
func (e *Error) Reply(id json.RawMessage) []byte {
	if id == nil {
		id = json.RawMessage("null")
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, id, e.Code, jsonvalue.MustEncode(e.Message))
}

// From this revision on, an error that has no id leaves it out. Earlier ones follow JSON-RPC, and give null.
const firstWithoutNullID = "2025-11-25"

// ReplyIn is Reply for a client that speaks this revision, which may be "".
func (e *Error) ReplyIn(revision string, id json.RawMessage) []byte {
	if id == nil && revision >= firstWithoutNullID {
		return fmt.Appendf(nil, `{"jsonrpc":"2.0","error":{"code":%d,"message":%s}}`, e.Code, jsonvalue.MustEncode(e.Message))
	}
	return e.Reply(id)
}

// ErrTooLarge answers a message over jsonvalue.MaxMessage.
var ErrTooLarge = &Error{mcp.INVALID_REQUEST, fmt.Sprintf("the message is larger than the limit of %d MiB", jsonvalue.MaxMessage>>20)}

// Read takes a message apart. The error answers one that cannot be served.
func Read(data []byte) (Message, *Error) {
	m, fault := takeApart(bom.Decode(data))
	if fault == nil && hasTooManyValues(m.rest) {
		fault = &Error{mcp.INVALID_REQUEST, fmt.Sprintf("apart from its arguments, the message has more than the limit of %d values", maxEnvelopeValues)}
	}
	return m, fault
}

// maxEnvelopeValues bounds what mcp-go decodes, several times over, before the dispatcher sees a call.
const maxEnvelopeValues = 5000

func hasTooManyValues(envelope []byte) bool {
	if len(envelope) <= maxEnvelopeValues {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(envelope), lenient)
	for values := 0; values <= maxEnvelopeValues; {
		token, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		if kind := token.Kind(); kind != jsontext.KindEndObject && kind != jsontext.KindEndArray {
			values++
		}
	}
	return true
}

func takeApart(data []byte) (Message, *Error) {
	var fields map[string]jsontext.Value
	if jsonv2.Unmarshal(data, &fields, lenient) != nil || fields == nil {
		if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
			return Message{}, &Error{mcp.PARSE_ERROR, "the message is not valid JSON: " + err.Error()}
		}
		return Message{}, &Error{mcp.INVALID_REQUEST, "send one JSON-RPC object in each message; batches are not supported"}
	}
	m := Message{rest: data, Method: text(fields["method"])}
	m.Unanswered = fields["method"] == nil && (fields["result"] != nil || fields["error"] != nil)
	switch id := fields["id"]; {
	case id == nil || (id.Kind() == 'n' && strings.HasPrefix(m.Method, "notifications/")):
		m.Unanswered = m.Unanswered || m.Method != ""
	case id.Kind() == '"' || integer.Match(id):
		m.ID = json.RawMessage(id)
	case m.Method != "":
		return m, &Error{mcp.INVALID_REQUEST, "a request's id must be a string or an integer"}
	}
	if m.Method != string(mcp.MethodToolsCall) {
		fault := m.readParams(fields)
		return m, fault
	}
	var params map[string]jsontext.Value
	if jsonv2.Unmarshal(fields["params"], &params, lenient) != nil || params == nil {
		return m, &Error{mcp.INVALID_REQUEST, "tools/call needs params, an object with the tool's name"}
	}
	// Misplaced arguments would otherwise run the tool with none.
	for _, key := range []string{"args", "Arguments", "input", "parameters"} {
		if params[key] != nil && params["arguments"] == nil {
			return m, &Error{mcp.INVALID_PARAMS, fmt.Sprintf("params has %q; did you mean \"arguments\"?", key)}
		}
	}
	m.Tool, m.arguments = text(params["name"]), json.RawMessage(params["arguments"])
	m.readMeta(params["_meta"])
	delete(params, "arguments")
	fields["params"] = object(params)
	m.rest = object(fields)
	return m, nil
}

// readParams is for every method but tools/call. mcp-go refuses params that cannot be read.
func (m *Message) readParams(fields map[string]jsontext.Value) *Error {
	var params map[string]jsontext.Value
	_ = jsonv2.Unmarshal(fields["params"], &params, lenient)
	m.readMeta(params["_meta"])
	m.Revision = cmp.Or(m.Revision, text(params["protocolVersion"]))
	if cursor := string(params["cursor"]); m.IsList() && cursor != "" && cursor != "null" && cursor != `""` {
		return &Error{mcp.INVALID_PARAMS, "unknown cursor; every list here is one page, so leave it out"}
	}
	if m.Method == string(mcp.MethodPromptsGet) && params != nil {
		m.arguments = json.RawMessage(params["arguments"])
		delete(params, "arguments")
		fields["params"] = object(params)
		m.rest = object(fields)
	}
	return nil
}

// readMeta leaves it to mcp-go to refuse a _meta that cannot be read.
func (m *Message) readMeta(raw jsontext.Value) {
	if raw == nil {
		return
	}
	var meta struct {
		Revision      jsontext.Value `json:"io.modelcontextprotocol/protocolVersion"`
		TraceParent   jsontext.Value `json:"traceparent"`
		TraceState    jsontext.Value `json:"tracestate"`
		ProgressToken jsontext.Value `json:"progressToken"`
	}
	_ = jsonv2.Unmarshal(raw, &meta, lenient)
	m.versioned, m.Revision = meta.Revision != nil, text(meta.Revision)
	m.traceParent, m.traceState = text(meta.TraceParent), text(meta.TraceState)
	if m.IsCall() && progressToken.Match(meta.ProgressToken) {
		m.progressToken = json.RawMessage(meta.ProgressToken)
	}
}

// Some encoders write every number as 1.0.
var (
	integer       = regexp.MustCompile(`^-?\d+(\.0+)?$`)
	wholeFraction = regexp.MustCompile(`\.0+$`)
)

// A progress token is a string or an integer.
var progressToken = regexp.MustCompile(`^("|-?\d+$)`)

// object joins values that are known to be JSON, without scanning them again.
func object(fields map[string]jsontext.Value) []byte {
	out := append(make([]byte, 0, 128), '{')
	for name, value := range fields {
		if len(out) > 1 {
			out = append(out, ',')
		}
		out, _ = jsontext.AppendQuote(out, name) // broken UTF-8 is replaced
		out = append(append(out, ':'), value...)
	}
	return append(out, '}')
}

// text returns a JSON string's value, and "" for anything else.
func text(raw jsontext.Value) string {
	if raw.Kind() != '"' {
		return ""
	}
	unquoted, _ := jsontext.AppendUnquote(make([]byte, 0, 64), raw) // broken UTF-8 is replaced
	return string(unquoted)
}

// IsCall reports whether m runs a tool.
func (m Message) IsCall() bool { return m.ID != nil && m.Method == string(mcp.MethodToolsCall) }

// IsList reports whether m asks for the tools, prompts or resources.
func (m Message) IsList() bool {
	return m.ID != nil && slices.Contains([]mcp.MCPMethod{mcp.MethodToolsList, mcp.MethodPromptsList, mcp.MethodResourcesList, mcp.MethodResourcesTemplatesList}, mcp.MCPMethod(m.Method))
}

// NeedsCaller reports whether the answer to m depends on who asks.
func (m Message) NeedsCaller() bool {
	return m.IsCall() || m.IsList() || (m.ID != nil && (m.Method == string(mcp.MethodPromptsGet) || m.Method == string(mcp.MethodResourcesRead)))
}

// IsListen reports whether m opens a stream of notifications.
func (m Message) IsListen() bool {
	return m.ID != nil && m.Method == string(mcp.MethodSubscriptionsListen)
}

func (m Message) isCancellation() bool {
	return m.ID == nil && m.Method == string(mcp.MethodNotificationCancelled)
}

// Cancels returns the id of the request that m cancels, or nil.
func (m Message) Cancels() json.RawMessage {
	var note struct {
		Params struct {
			RequestID json.RawMessage `json:"requestId"`
		} `json:"params"`
	}
	if !m.isCancellation() || json.Unmarshal(m.rest, &note) != nil {
		return nil
	}
	return note.Params.RequestID
}

// Client returns the name that an initialize request gives, or "".
func (m Message) Client() string {
	var request mcp.InitializeRequest
	if m.Method != string(mcp.MethodInitialize) || json.Unmarshal(m.rest, &request) != nil {
		return ""
	}
	return clientName(request.Params.ClientInfo)
}

func clientName(info mcp.Implementation) string {
	if info.Version == "" {
		return info.Name
	}
	return info.Name + "/" + info.Version
}

package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"
	"unicode/utf8"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

type response struct {
	status int
	header http.Header
	body   []byte
}

// lenient takes what encoding/json does, which would need three passes over a page.
var lenient = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

type envelope struct {
	Data  json.RawMessage `json:"data"`
	Meta  json.RawMessage `json:"meta"`
	Error struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

// A Doubt is an error of the store's own that leaves a write's outcome unknown.
type Doubt struct{ Answer *service.Error }

func (d *Doubt) Error() string { return service.ErrOutcomeUnknown.Error() + ": " + d.Answer.Error() }

// Unwrap does not give Answer, which would say that nothing was changed.
func (d *Doubt) Unwrap() error { return service.ErrOutcomeUnknown }

// open takes the reply out of its envelope. Only the engine's own 4xx proves
// that a write did not happen: anything else may come from a proxy.
func (r response) open(writes bool) (service.Reply, error) {
	if r.status == http.StatusNoContent {
		return service.Reply{}, nil
	}
	if data, ok := r.onlyData(); ok {
		return service.Reply{Data: withoutSecrets(data)}, nil
	}
	var env envelope
	readable := utf8.Valid(r.body) && jsonv2.Unmarshal(r.body, &env, lenient) == nil
	if readable && r.status/100 == 2 && env.Data != nil {
		return service.Reply{Data: withoutSecrets(env.Data), Meta: env.Meta}, nil
	}
	refusal := &service.Error{Status: r.status, RetryAfter: retryAfter(r.header)}
	switch {
	case readable && env.Error.Code != "":
		refusal.Code, refusal.Message = jsonvalue.Clip(env.Error.Code, 64), jsonvalue.Clip(env.Error.Message, 1000)
	case r.status == http.StatusTooManyRequests:
		refusal.Code, refusal.Message = "rate_limited", "too many requests"
	case r.status/100 == 3:
		refusal.Code, refusal.Message = CodeBadReply, fmt.Sprintf("the store answered with a redirect (HTTP %d), which is never followed; check its URL", r.status)
	default:
		refusal.Code, refusal.Message = CodeBadReply, fmt.Sprintf("the store's answer (HTTP %d) is not the admin API's JSON", r.status)
	}
	switch {
	case writes && refusal.Code == CodeBadReply:
		return service.Reply{}, fmt.Errorf("%w: %s", service.ErrOutcomeUnknown, refusal.Error())
	case writes && r.status/100 != 4:
		return service.Reply{}, &Doubt{refusal}
	}
	return service.Reply{}, refusal
}

// onlyData takes a record out of {"data":…} in one pass, where decoding takes two.
func (r response) onlyData() ([]byte, bool) {
	data, opens := bytes.CutPrefix(bytes.TrimSpace(r.body), []byte(`{"data":`))
	data, closes := bytes.CutSuffix(data, []byte("}"))
	// A list has meta after it, so trying would only waste a pass.
	return data, r.status/100 == 2 && opens && closes && bytes.HasPrefix(data, []byte("{")) && jsonvalue.Valid(data)
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 24); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(at).Round(time.Second))
	}
	return 0
}

// redact removes the credential from a reply that echoes the request. A short
// token may also be an ordinary word, so data keeps it unless "Bearer" precedes.
func redact(body []byte, token string, status int) []byte {
	if token == "" || !bytes.Contains(body, []byte(token)) {
		return body
	}
	if len(token) >= 16 || (len(token) >= 8 && status >= http.StatusBadRequest) {
		return bytes.ReplaceAll(body, []byte(token), []byte("[redacted]"))
	}
	return bytes.ReplaceAll(body, []byte("Bearer "+token), []byte("Bearer [redacted]"))
}

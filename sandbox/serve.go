package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// reply is a handler's answer. A handler that must fail and yet keep what it
// wrote returns a reply with failure set, not an error.
type reply struct {
	status  int
	failure error
	Data    any       `json:"data"`
	Meta    *listMeta `json:"meta,omitempty"`
}

var noContent = reply{status: http.StatusNoContent}

func record(data any) reply  { return reply{status: http.StatusOK, Data: data} }
func created(data any) reply { return reply{status: http.StatusCreated, Data: data} }

// ServeHTTP answers one request to the admin API, /doc or the health routes. A
// request that has started runs to its end even if the client goes away.
func (s *Store) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet && r.URL.Path == docPath {
		s.serveDoc(w)
		return
	}
	status, body, err := s.answer(r)
	if err != nil {
		status, body = refusal(r, err)
	}
	send(w, status, body)
}

// Serves reports whether the sandbox has a route for the request.
func (s *Store) Serves(r *http.Request) bool {
	_, _, err := findRoute(s.routes(), r.Method, r.URL.EscapedPath())
	return err == nil || (r.Method == http.MethodGet && r.URL.Path == docPath)
}

// answer makes the engine's checks in the engine's order: store, route,
// authentication, rights, handler.
func (s *Store) answer(r *http.Request) (status int, body []byte, err error) {
	if err := s.checkStore(r); err != nil {
		return 0, nil, err
	}
	rt, params, err := findRoute(s.routes(), r.Method, r.URL.EscapedPath())
	if err != nil {
		return 0, nil, err
	}
	c := &call{store: s, request: r, params: params, query: r.URL.Query()}
	transact := s.db.read
	if rt.method != http.MethodGet {
		transact = s.db.write
		c.readBody() // before the lock, so that a slow client holds up no other
	}
	var answer reply
	err = transact(r.Context(), func(t *tx) (err error) {
		c.tx = t
		if !rt.access.public {
			if err := c.authorize(rt.access.rights); err != nil {
				return err
			}
		}
		if c.caller != nil {
			t.actor = c.caller.Email
		}
		if answer, err = rt.handle(c); err == nil {
			body = t.encode(answer)
		}
		return err
	})
	return answer.status, body, cmp.Or(err, answer.failure)
}

func (s *Store) checkStore(r *http.Request) error {
	if !strings.HasPrefix(r.URL.Path, "/api/") && !strings.HasPrefix(r.URL.Path, "/x/") {
		return nil
	}
	named := cmp.Or(r.Header.Get("x-litekart-store"), r.Header.Get("X-Store"), r.URL.Query().Get("store"))
	if named == "" || named == s.id || named == storeSlug {
		return nil
	}
	return &apiError{http.StatusNotFound, "store_not_found", fmt.Sprintf("no store matches %q", named)}
}

// refusal puts err in the error envelope.
func refusal(r *http.Request, err error) (status int, body []byte) {
	var known *apiError
	if !errors.As(err, &known) {
		slog.ErrorContext(r.Context(), "sandbox request failed", "method", r.Method, "path", r.URL.Path, "error", err)
		known = errInternal
	}
	envelope := jsonObject{"error": known}
	if detailed, ok := errors.AsType[*basketError](err); ok {
		envelope["error"] = detailed
	}
	return known.status, jsonvalue.MustEncode(envelope)
}

func send(w http.ResponseWriter, status int, body []byte) {
	if status == http.StatusNoContent {
		w.WriteHeader(status)
		return
	}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer realm="gocommerce admin"`)
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // a client that has gone cannot be told
}

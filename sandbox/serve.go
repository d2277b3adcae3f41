package sandbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
)

// reply is a handler's answer. A handler that must fail and yet keep what it
// wrote returns a reply with failure set, not an error.
type reply struct {
	status  int
	failure *apiError
	Data    any       `json:"data"`
	Meta    *listMeta `json:"meta,omitempty"`
}

func record(data any) reply  { return reply{status: http.StatusOK, Data: data} }
func created(data any) reply { return reply{status: http.StatusCreated, Data: data} }

// ServeHTTP answers one request to the admin API, /doc or the health routes. A
// request that has started runs to its end even if the client goes away.
func (s *Store) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet && r.URL.Path == docPath {
		serveDoc(w)
		return
	}
	answer, err := s.answer(r)
	if err != nil && !errors.As(err, &answer.failure) {
		slog.ErrorContext(r.Context(), "sandbox request failed", "method", r.Method, "path", r.URL.Path, "error", err)
		answer.failure = errInternal
	}
	answer.send(w)
}

// answer makes the engine's checks in the engine's order: store, route,
// authentication, rights, handler.
func (s *Store) answer(r *http.Request) (reply, error) {
	if err := s.checkStore(r); err != nil {
		return reply{}, err
	}
	rt, params, err := findRoute(r.Method, r.URL.Path)
	if err != nil {
		return reply{}, err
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
		answer, err = rt.handle(c)
		return err
	})
	return answer, err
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

func (a reply) send(w http.ResponseWriter) {
	var body any = a
	if a.failure != nil {
		a.status, body = a.failure.status, map[string]*apiError{"error": a.failure}
	}
	if a.status == http.StatusNoContent {
		w.WriteHeader(a.status)
		return
	}
	text, err := json.Marshal(body)
	if err != nil {
		slog.Error("sandbox reply cannot be encoded", "error", err)
		reply{failure: errInternal}.send(w)
		return
	}
	if a.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer realm="gocommerce admin"`)
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(a.status)
	_, _ = w.Write(append(text, '\n')) // a client that has gone cannot be told
}

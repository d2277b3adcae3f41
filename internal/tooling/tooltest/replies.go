package tooltest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// repliesOf returns a case's replies as a list that a stage may use up.
func repliesOf(c registry.Case, own store.Endpoint) []registry.Replies {
	replies := slices.Clone(c.Replies)
	if c.Reply != nil {
		replies = append(replies, registry.Replies{Route: own, Answers: []registry.Reply{*c.Reply}})
	}
	slices.SortStableFunc(replies, func(a, b registry.Replies) int { return plainestFirst(a.Route, b.Route) })
	return replies
}

// plainestFirst puts /wallet/totals before /wallet/{id}, as the store's router does.
func plainestFirst(a, b store.Endpoint) int {
	return cmp.Compare(strings.Count(a.Path, "{"), strings.Count(b.Path, "{"))
}

// nextReply returns nil if the request is the shop's to answer.
func (s *stage) nextReply(r *http.Request) *registry.Reply {
	for i, replies := range s.replies {
		if !replies.Route.Matches(r.Method, r.URL.Path) {
			continue
		}
		if len(replies.Answers) > 1 {
			s.replies[i].Answers = replies.Answers[1:]
		}
		return &replies.Answers[0]
	}
	return nil
}

// missingReply says what a case must add, or returns nil if every request had an answer.
func (s *stage) missingReply(c registry.Case, tools *registry.Set) *Failure {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.unanswered
	if r == nil {
		return nil
	}
	services := slices.DeleteFunc(tools.Services(), func(c *registry.Contract) bool { return !c.Route.Matches(r.Method, r.URL.Path) })
	slices.SortStableFunc(services, func(a, b *registry.Contract) int { return plainestFirst(a.Route, b.Route) })
	advice := "declare the route as a service, and give that a reply under replies"
	switch {
	case len(services) > 0:
		advice = fmt.Sprintf("add to the test: replies: {%s: {body: {data: …}}}", services[0].Name)
	case s.route.Matches(r.Method, r.URL.Path):
		advice = "add to the test: reply: {body: {data: …}}"
	}
	return &Failure{c.Line, "an answer to " + r.Method + " " + r.URL.Path, "the sandbox has no such route; " + advice}
}

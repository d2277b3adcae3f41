package testkit

import (
	"regexp"
	"testing"
)

// TextOf returns what a tool's reply says to the model.
func TextOf(reply Reply) string { return reply.Get("result.content.0.text").Text() }

// Find returns the pattern's first group in the reply's text.
func Find(t *testing.T, pattern string, reply Reply) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(TextOf(reply))
	if match == nil {
		t.Fatalf("%s is missing from: %.2000s", pattern, reply.JSON)
	}
	return match[1]
}

// ApprovalOf returns the id of the approval that a held call waits for.
func ApprovalOf(t *testing.T, held Reply) string {
	t.Helper()
	return Find(t, `held for approval (\d+)`, held)
}

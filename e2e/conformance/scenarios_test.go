package conformance

var revisions = []string{"2025-11-25", "2026-07-28"}

// applicable scenarios run for each revision that has them.
var applicable = []string{
	"server-initialize", "server-stateless", "ping",
	"tools-list", "tools-call-simple-text", "tools-call-error", "json-schema-2020-12",
	"server-sse-multiple-streams", "dns-rebinding-protection", "caching",
	"http-header-validation",
	"input-required-result-unsupported-methods",
}

// inapplicable gives the other scenarios, as patterns of path.Match, by reason.
var inapplicable = map[string][]string{
	"no resources, prompts, completions or logging are offered": {
		"resources-*", "sep-2164-resource-not-found", "prompts-*", "completion-complete", "logging-set-level", "tools-call-with-logging",
	},
	"a result is always JSON": {
		"tools-call-image", "tools-call-audio", "tools-call-embedded-resource", "tools-call-mixed-content",
	},
	"a tool never asks the client for anything": {
		"tools-call-sampling", "tools-call-elicitation", "elicitation-*", "input-required-result-*",
	},
	"a call has one answer, with no progress and no stream to resume": {"tools-call-with-progress", "server-sse-polling"},
	"there are no sessions":                              {"server-session-lifecycle"},
	"no extension is offered":                            {"tasks-*", "sep-2640-skills-*"},
	"the loader refuses x-mcp-header, so no tool has it": {"http-custom-header-server-validation"},
}

// A shortfall is a check that fails or warns.
type shortfall struct{ revision, scenario, check string }

// knownShortfalls are explained in docs/conformance.md. One that starts to pass
// fails the test too, so that the page stays true.
var knownShortfalls = []shortfall{
	// These need a tool that logs, or asks the client for something.
	{"2026-07-28", "server-stateless", "sep-2575-server-rejects-undeclared-capability"},
	{"2026-07-28", "server-stateless", "sep-2575-missing-capability-http-400"},
	{"2026-07-28", "server-stateless", "sep-2575-http-server-no-independent-requests-on-stream"},
	{"2026-07-28", "server-stateless", "sep-2575-server-no-log-without-loglevel"},
	// These list prompts and resources, although the server offers neither.
	{"2026-07-28", "caching", "sep-2549-prompts-list-caching-hints"},
	{"2026-07-28", "caching", "sep-2549-resources-list-caching-hints"},
	{"2026-07-28", "caching", "sep-2549-resources-templates-list-caching-hints"},
	// A warning that no session id is issued.
	{"2025-11-25", "server-sse-multiple-streams", "server-sse-multiple-streams-session"},
}

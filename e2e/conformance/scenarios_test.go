package conformance

var revisions = []string{"2025-11-25", "2026-07-28"}

// applicable scenarios run for each revision that has them.
var applicable = []string{
	"server-initialize", "server-stateless", "ping",
	"tools-list", "tools-call-simple-text", "tools-call-error", "json-schema-2020-12",
	"server-sse-multiple-streams", "dns-rebinding-protection", "caching",
	"http-header-validation",
	"prompts-list", "prompts-get-simple", "prompts-get-with-args",
	"resources-list", "resources-read-text", "resources-templates-read", "sep-2164-resource-not-found",
	"input-required-result-unsupported-methods",
}

// inapplicable gives the other scenarios, as patterns of path.Match, by reason.
var inapplicable = map[string][]string{
	"no subscriptions to a resource, completions or logging are offered": {
		"resources-subscribe", "resources-unsubscribe", "completion-complete", "logging-set-level", "tools-call-with-logging",
	},
	"a prompt is always text": {"prompts-get-embedded-resource", "prompts-get-with-image"},
	"a result is always JSON": {
		"resources-read-binary", "tools-call-image", "tools-call-audio", "tools-call-embedded-resource", "tools-call-mixed-content",
	},
	"a tool never asks the client for anything": {
		"tools-call-sampling", "tools-call-elicitation", "elicitation-*", "input-required-result-*",
	},
	"only a plan reports progress, at its own pace":      {"tools-call-with-progress"},
	"there is no stream to resume":                       {"server-sse-polling"},
	"there are no sessions":                              {"server-session-lifecycle"},
	"no extension is offered":                            {"tasks-*", "sep-2640-skills-*"},
	"the loader refuses x-mcp-header, so no tool has it": {"http-custom-header-server-validation"},
}

// A shortfall is a check that fails or warns.
type shortfall struct{ revision, scenario, check string }

// knownShortfalls are explained in docs/operating.md. One that starts to pass
// fails the test too, so that the page stays true.
var knownShortfalls = []shortfall{
	// These need a tool that logs, or asks the client for something.
	{"2026-07-28", "server-stateless", "sep-2575-server-rejects-undeclared-capability"},
	{"2026-07-28", "server-stateless", "sep-2575-missing-capability-http-400"},
	{"2026-07-28", "server-stateless", "sep-2575-http-server-no-independent-requests-on-stream"},
	{"2026-07-28", "server-stateless", "sep-2575-server-no-log-without-loglevel"},
	// A warning that no session id is issued.
	{"2025-11-25", "server-sse-multiple-streams", "server-sse-multiple-streams-session"},
}

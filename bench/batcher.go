package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// A batcher is an agent with a key of the profile batching, and its server once that has been started.
type batcher struct {
	process
	flags []string
	key   string
}

func (r *rig) batcher(ctx context.Context, store, profile string) *batcher {
	files := map[string]string{"batching": profile, "restock": restockTool}
	for _, name := range []string{"batch", "update_variant", "reprice", "undo_change"} {
		for _, file := range must(filepath.Glob(filepath.Join(r.builtInTools(ctx, r.current), "*", name+".yaml"))) {
			files[name] = string(must(os.ReadFile(file)))
		}
	}
	flags := r.home(ctx, r.current, store, 0, files)
	return &batcher{flags: flags, key: r.current.newKey(ctx, flags, "batching")}
}

// call returns the text of the answer. fields are the members of the arguments.
func (a *batcher) call(ctx context.Context, tool, fields string) string {
	var reply bytes.Buffer
	var got struct {
		Result struct{ Content []struct{ Text string } }
	}
	check(send(ctx, http.MethodPost, target{url: a.url, credential: a.key}, toolCall(tool, "{"+fields+"}"), &reply))
	if json.Unmarshal(reply.Bytes(), &got) != nil || len(got.Result.Content) == 0 {
		check(fmt.Errorf("%s has no result: %.500s", tool, &reply))
	}
	return got.Result.Content[0].Text
}

// finish carries a plan on for as long as only the time stops it.
func (a *batcher) finish(ctx context.Context, tool, fields string) string {
	for {
		if answer := a.call(ctx, tool, fields); !strings.Contains(answer, "seconds at most") {
			return answer
		}
	}
}

// approve reviews first, as the console does.
func (a *batcher) approve(ctx context.Context, person, id string) {
	var reply bytes.Buffer
	route := strings.TrimSuffix(a.url, "/mcp") + "/api/admin/x/mcp/approvals/" + id
	check(send(ctx, http.MethodGet, target{url: route + "/review", credential: person}, "", &reply))
	seen := find(reply.String(), `"seen":"(\w+)"`)
	check(send(ctx, http.MethodPost, target{url: route + "/approve", credential: person}, fmt.Sprintf(`{"seen":%q}`, seen), &reply))
}

// undo is the agent's, and so it is held and approved too.
func (a *batcher) undo(ctx context.Context, person, row string) {
	a.approve(ctx, person, find(a.call(ctx, "undo_change", `"row":`+row), `(?i)approval (\d+)`))
	find(a.finish(ctx, "undo_change", `"row":`+row), `("conflicts":\[\])`)
}

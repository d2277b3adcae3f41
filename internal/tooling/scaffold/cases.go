package scaffold

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A testCase is one entry of a file's tests.
type testCase struct {
	Name    string                 `yaml:"name"`
	Args    map[string]any         `yaml:"args,omitempty,flow"`
	Replies map[string]cannedReply `yaml:"replies,omitempty"`
	Expect  []string               `yaml:"expect,omitempty"`
	Error   string                 `yaml:"error,omitempty"`
}

type cannedReply struct {
	Body map[string]any `yaml:"body,flow"`
}

// replyOf makes up a reply whose data has this shape, which may be nil.
func replyOf(data *shape) cannedReply {
	var sample any = map[string]any{"id": 1}
	switch {
	case data == nil || data.Type == "":
	case data.Type == "array":
		sample = []any{data.Items.sampleRecord()}
	default:
		sample = data.sampleRecord()
	}
	return cannedReply{map[string]any{"data": sample}}
}

// cases returns the sample tests to try, the most telling first. The last
// reaches no service, so that a Go service is never run with made-up input.
func (d *Draft) cases() []testCase {
	refusal := testCase{Name: "an unknown argument is refused", Args: map[string]any{"no_such_argument": 1}, Error: "no_such_argument"}
	if d.route.Path == "" {
		return []testCase{refusal}
	}
	args, names := map[string]any{}, d.argumentNames()
	path := d.route.Path
	for field, value := range d.sample {
		args[names[field]] = value
		path = strings.ReplaceAll(path, "{"+field+"}", fmt.Sprint(value))
	}
	sent := []string{"request.path == " + strconv.Quote(path)}
	canned := testCase{Name: "the request is sent", Args: args, Replies: d.replies, Expect: sent}
	if d.isNew {
		full := canned
		full.Expect = slices.Concat(sent, replyConditions("result", d.replies[d.service].Body["data"]))
		return []testCase{full, refusal}
	}
	return []testCase{{Name: "the sandbox accepts a call", Args: args, Expect: sent}, canned, refusal}
}

// replyConditions checks that one value of the reply arrives in the result.
func replyConditions(at string, value any) []string {
	switch value := value.(type) {
	case []any:
		return replyConditions(at+"[0]", value[0])
	case map[string]any:
		for _, name := range slices.Concat([]string{"id"}, slices.Sorted(maps.Keys(value))) {
			if value[name] != nil && !notInName.MatchString(name) {
				return replyConditions(at+"."+name, value[name])
			}
		}
		return nil
	}
	return []string{at + " == " + string(jsonvalue.MustEncode(value))}
}

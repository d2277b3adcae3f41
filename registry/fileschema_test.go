package registry

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"
)

type objectSchema struct {
	Required             []string
	Properties           map[string]yaml.Node
	AdditionalProperties yaml.Node `yaml:"additionalProperties"`
}

func TestTheEditorSchemaHasTheLoadersKeys(t *testing.T) {
	var doc struct{ Definitions map[string]objectSchema }
	if err := yaml.Unmarshal(fileSchemaYAML, &doc); err != nil {
		t.Fatal(err)
	}
	got := map[string]keys{}
	for name, s := range doc.Definitions {
		if s.AdditionalProperties.Value == "false" {
			optional := slices.DeleteFunc(slices.Collect(maps.Keys(s.Properties)), func(key string) bool { return slices.Contains(s.Required, key) })
			got[name] = keys{s.Required, optional}
		}
	}
	want := map[string]keys{"tool": compositeKeys, "step": stepKeys, "route": routeKeys, "test": caseKeys, "setup": setupKeys, "reply": replyKeys,
		"lookup": lookupKeys, "guard": guardKeys, "budget": budgetKeys, "approval": approvalKeys,
		"profile": profileKeys, "profileTest": profileCaseKeys, "limit": limitKeys, "rule": ruleKeys, "include": includeKeys,
		"prompt": promptKeys, "resource": resourceKeys}
	inOrder := cmp.Transformer("sorted", func(k keys) [2][]string { return [2][]string{sortedSet(k.required), sortedSet(k.optional)} })
	if diff := cmp.Diff(want, got, inOrder); diff != "" {
		t.Errorf("loader (-) and schema (+) differ:\n%s", diff)
	}
}

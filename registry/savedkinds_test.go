package registry_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// savedKinds has a file of each kind that others name. Each ends with a line that has an indent.
var savedKinds = map[string]string{
	"service": "kind: service\nname: wallet.credit\ndescription: Add credit.\nroute: POST /api/admin/x/wallet/credit\nrights: [orders.refund]\n" +
		"effect:\n  record: wallet\n  summary: [Give credit]\n  measures: {credit_given: 500}\n",
	"measure": "kind: measure\nname: credit_given\nunit: money\nlabel:\n  credit given\n",
	"profile": "kind: profile\nname: desk\nextends: default\nlimits:\n  - {measure: credit_given, max: 50.00 USD}\n",
}

// loadSaved loads savedKinds with one file's text replaced.
func loadSaved(kind, text string) (*registry.Set, registry.Findings) {
	files := fstest.MapFS{"give.yaml": {Data: []byte("{name: give, description: d, service: wallet.credit, rights: [orders.refund], mutating: true}")}}
	for name, usual := range savedKinds {
		files[name+".yaml"] = &fstest.MapFile{Data: []byte(usual)}
	}
	files[kind+".yaml"].Data = []byte(text)
	return registry.Options{Files: files}.Load(nil)
}

func TestEveryKindSavedOtherwiseLoadsTheSame(t *testing.T) {
	t.Parallel()
	for kind, text := range savedKinds {
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		for name, saved := range map[string]string{
			"BOM":     "\uFEFF" + text,
			"CRLF":    crlf,
			"UTF-16":  encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), crlf),
			"markers": "---\n" + text + "...\n",
			"quoted":  strings.Replace(text, "kind: "+kind, `"kind" :  '`+kind+`'  `, 1),
		} {
			set, findings := loadSaved(kind, saved)
			if set == nil {
				t.Fatalf("%s, %s:\n%s", kind, name, findings)
			}
			desk, err := set.Profile("desk")
			kit.Check(t, err)
			own := desk.Limits[len(desk.Limits)-1]
			got := fmt.Sprint(own.Means().Noun, " ", desk.Moves(set.Tool("give"), own.Measure))
			kit.Equal(t, kind+", "+name, got, "credit given true")
		}
	}
}

func TestEveryKindSavedOtherwiseNamesTheCause(t *testing.T) {
	t.Parallel()
	for kind, text := range savedKinds {
		for want, saved := range map[string]string{
			"line 1 is a Markdown fence":                  "```yaml\n" + text + "```\n",
			"line 1 has a no-break space after its colon": strings.Replace(text, ": ", ":\u00a0", 1),
			"is indented with a tab":                      strings.ReplaceAll(text, "\n  ", "\n\t"),
			`did you mean "` + kind + `"?`:                strings.Replace(text, kind, strings.ToUpper(kind), 1),
			kind + ".yaml:1:1: the file is empty":         "",
		} {
			set, findings := loadSaved(kind, saved)
			kit.Equal(t, kind+" is refused", set == nil, true)
			kit.Contains(t, findings.String(), want)
		}
	}
}

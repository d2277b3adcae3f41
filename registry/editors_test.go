package registry_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

const cafe = `name: cafe
description: >-
  Orders of the café,
  in €.
service: orders.list
rights: [orders.read]
mutating: false
arguments:
  type: object
  properties:
    limit: {type: integer, default: 5}
result: |
  map(data, #.number)
`

func encoded(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	out, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cafe) }

func TestSavedOtherwiseLoadsTheSame(t *testing.T) {
	want := mustLoad(t, cafe)
	linesAbove := map[string]int{"markers": 1, "YAML 1.2": 2, "YAML 1.2 under a comment": 3}
	crlf := edited("\n", "\r\n")
	for name, text := range map[string]string{
		"BOM": "\uFEFF" + cafe, "CRLF": crlf, "CR": edited("\n", "\r"), "no last line end": strings.TrimSpace(cafe),
		"UTF-16 LE":                encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), crlf),
		"UTF-16 BE":                encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), crlf),
		"markers":                  "---\n" + cafe + "...\n",
		"YAML 1.2":                 "%YAML 1.2\n---\n" + cafe,
		"YAML 1.2 under a comment": "# A note.\n%YAML 1.2\n---\n" + cafe,
		"quoted":                   edited("name: cafe", `"name": 'cafe'`, "false", `"False"`),
		"spaced":                   edited("service: orders.list", "service :\torders.list  ", "false", "false\u00a0"),
	} {
		t.Run(name, func(t *testing.T) {
			got := mustLoad(t, text)
			if got.Name != "cafe" || got.Description != "Orders of the café, in €." || got.Mutating ||
				got.Result.Source != want.Result.Source || string(got.Listing(new(registry.Profile), "").InputSchema) != string(want.Listing(new(registry.Profile), "").InputSchema) {
				t.Errorf("got %+v", got)
			}
			_, findings := loadText(strings.Replace(text, "b", "x", 1))
			if len(findings) == 0 || findings[0].Line != 9+linesAbove[name] || findings[0].Column != 9 {
				t.Errorf("a typo in \"object\" gave:\n%s", findings)
			}
		})
	}
}

func TestSavedOtherwiseNamesTheCause(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{encoded(t, charmap.Windows1252, cafe), ":3:20: the file is not UTF-8 here; save it as UTF-8"},
		{encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), cafe), ":1:2: the file is not UTF-8 here"},
		{"```yaml\n" + cafe + "```\n", ":1:1: bad YAML on or after this line: found character that cannot start any token"},
		{edited("service: ", "service:\u00a0"), ":5:1: bad YAML on or after this line: could not find expected ':'"},
		{edited("  type: object", "\u00a0\u00a0type: object"), ":9:1: the line is indented with U+00A0"},
		{edited("orders.list", "“orders.list”"), `did you mean "orders.list"?`},
		{edited("cafe", "cafe\u200b"), `"cafe\u200b" cannot be a name`},
		{"%YAML 2.0\n---\n" + cafe, ":1:1: bad YAML on or after this line: found incompatible YAML document"},
		{cafe + `title: "Café: \d"`, ":14:1: bad YAML on or after this line: found unknown escape character"},
		{edited(" [orders.read]", "\n  – orders.read"), ":7:3: rights must be a list, as in [a, b]"},
		{"Kind: profile\nname: desk\ntools: [cafe]\n", `:1:1: write "kind" in small letters`},
		{"from: builtin\nKIND: include\n", `:2:1: write "kind" in small letters`},
		{cafe + "\x1a", ":14:1: the invisible character U+001A"},
	} {
		set, findings := loadText(c.text)
		if set != nil {
			t.Errorf("loaded despite %q", c.want)
		}
		wantFinding(t, findings, c.want)
	}
}

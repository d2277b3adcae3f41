package expression

import (
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

func orderTypes() Types {
	line := &schema.Type{Kinds: schema.Object, Name: "Line", Fields: map[string]*schema.Type{"sku": of(schema.String)}}
	return Types{"o": {Kinds: schema.Object, Name: "Order", Fields: map[string]*schema.Type{
		"id": of(schema.Int), "tip": orNil(of(schema.Int)), "lines": listOf(line), "gift": orNil(line),
		"status": {Kinds: schema.String, Enum: []string{"open", "shipped"}},
	}}}
}

func TestCheck(t *testing.T) {
	for source, want := range map[string]string{
		`(o.tip ?? 0) + 1`:                 "",
		`o.tip != nil && o.tip > 1`:        "",
		`o.gift == nil ? "" : o.gift.sku`:  "",
		`o.tip + 1`:                        "warning: o.tip may be absent",
		`o.tip != nil || o.tip > 1`:        "warning: o.tip may be absent",
		`o.gift.sku`:                       "warning: o.gift may be absent",
		`o.status == "returned"`:           "warning: o.status is never",
		`o.status in ["shipper"]`:          `error: o.status is never "shipper"`,
		`o.id == "1"`:                      "error: == has an integer on one side",
		`o["idd"]`:                         "error: Order has no field",
		`let l = o.lines[0]; l.skuu`:       "error: Line has no field",
		`o.lines | filter(.skuu == "a")`:   "error: Line has no field",
		`map(o.lines, sku)`:                `error: unknown name "sku"; did you mean "#.sku"?`,
		`{a: 1, a: 2}`:                     `error: the field "a" is given twice`,
		`$env`:                             "error: unknown name",
		`repeat("a", 9)`:                   "error: unknown function",
		`replace("a")`:                     "error: replace takes 3 or 4 arguments, not 1",
		`string()`:                         "error: string takes 1 argument, not 0",
		`duration("1h30m")`:                "",
		`duration("60d")`:                  `error: duration cannot read "60d": its units are h, m and s, as in duration("1440h")`,
		`duration("2 weeks")`:              `error: duration cannot read "2 weeks": its units are h, m and s, as in duration("336h")`,
		`duration("soon")`:                 `error: duration cannot read "soon": its units are h, m and s`,
		`date("31.01.2026", "02.01.2006")`: "",
		`date("31.01.2026")`:               `error: date cannot read "31.01.2026"; write it as in date("2026-01-31")`,
		`timezone("Europe/Berlin")`:        "",
		`timezone("Berlin")`:               `error: timezone cannot read "Berlin"; write it as in timezone("Europe/Berlin")`,
		`o.id ? 1 : 2`:                     "error: a condition needs true or false",
	} {
		p, problems := new(Effort).Compile(source, orderTypes())
		var got string
		for _, problem := range problems {
			got += map[bool]string{true: "warning: ", false: "error: "}[problem.Warning] + problem.Message
		}
		if len(problems) > 1 || !strings.HasPrefix(got, want) || (want == "") != (got == "") || (p == nil) != strings.HasPrefix(want, "error") {
			t.Errorf("%s: %q, compiled = %t; want %q", source, got, p != nil, want)
		}
	}
}

func TestReads(t *testing.T) {
	for source, want := range map[string]bool{
		`o.tip`: true, `o?.tip`: true, `o["tip"]`: true, `let x = o; x.id`: true, `o["t" + "ip"]`: true, `o.id`: false, `1`: false,
	} {
		if p, _ := new(Effort).Compile(source, orderTypes()); p.Reads("o", "tip") != want {
			t.Errorf("%s reads o.tip = %t", source, !want)
		}
	}
}

package admin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// YAML returns what gives the limit this figure in an operator's folder.
// For a built-in profile that is a whole file, and otherwise lines for the profile's own.
func (n NewLimit) YAML() string {
	var text strings.Builder
	if name := n.Profile.Name; n.Profile.Builtin {
		fmt.Fprintf(&text, "# Save this as profiles/%s.yaml, in a folder that includes the built-in files.\n", name)
		fmt.Fprintf(&text, "kind: profile\nname: %s\nextends: builtin/%[1]s\ndescription: %q\n", name, n.Profile.Description)
	} else {
		fmt.Fprintf(&text, "# In the file of the profile %s, put this in place of the limits with the same measure, by and per.\n", name)
	}
	text.WriteString("limits:\n")
	// A file's limit replaces every inherited one that counts the same, so those come along.
	for _, limit := range n.Profile.Limits {
		if limit.Key() == n.Limit.Key() {
			limit = n.inFile()
		}
		if limit.Measure == n.Limit.Measure && limit.By == n.Limit.By && limit.Per == n.Limit.Per {
			fmt.Fprintf(&text, "  - {%s}\n", strings.Join(fieldsOf(limit), ", "))
		}
	}
	return text.String()
}

// inFile keeps the amounts for shops with other currencies.
func (n NewLimit) inFile() measure.Limit {
	limit := n.Limit
	if limit.Amounts == nil {
		limit.Max = n.Max
		return limit
	}
	isAbout := slices.ContainsFunc(limit.Amounts, func(a money.Amount) bool { return a.Currency == n.Currency && a.About })
	limit.Amounts = slices.DeleteFunc(slices.Clone(limit.Amounts), func(a money.Amount) bool { return a.Currency == n.Currency })
	limit.Amounts = append(limit.Amounts, money.Amount{Minor: n.Max, Currency: n.Currency, About: isAbout})
	return limit
}

func fieldsOf(limit measure.Limit) []string {
	choice := ChoiceOf(limit.Key())
	fields := []string{"measure: " + string(limit.Measure), "max: " + maxOf(limit)}
	if choice.By != byAll {
		fields = append(fields, "by: "+choice.By)
	}
	if choice.Per != perEver {
		fields = append(fields, "per: "+choice.Per)
	}
	if choice.Over != overRefuse {
		fields = append(fields, "over: "+choice.Over)
	}
	if limit.Locked {
		fields = append(fields, "locked: true")
	}
	return fields
}

func maxOf(limit measure.Limit) string {
	var amounts []string
	for _, amount := range limit.Amounts {
		// YAML would split an amount at its comma.
		text := strings.ReplaceAll(amount.String(), ",", "")
		if amount.About {
			text = "about " + text
		}
		amounts = append(amounts, text)
	}
	switch len(amounts) {
	case 0:
		return limit.Show(limit.Max, "")
	case 1:
		return amounts[0]
	}
	return "[" + strings.Join(amounts, ", ") + "]"
}

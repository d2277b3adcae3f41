package console

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// describeGoverning words an act on a limit, or on an agent's profile or secret. It returns "" for any other.
func (w wording) describeGoverning(e admin.Entry) string {
	var act struct {
		Name, Profile, From, To, Until string
		Measure                        measure.Name
		By                             measure.Split
		Seconds                        int64 `json:"per_seconds"`
		Max                            int64
		InFile                         int64 `json:"in_file"`
		Currency                       money.Currency
	}
	// Arguments that do not fit leave the sentence without their detail.
	_ = json.Unmarshal(e.Act, &act)
	limit := measure.Limit{Measure: act.Measure, By: act.By, Per: time.Duration(act.Seconds) * time.Second}
	// A measure of the operator's own may have left the files since.
	limit.Meaning = cmp.Or(w.tools.Measures().Of(act.Measure), measure.Meaning{Noun: label(string(act.Measure)), Record: "record"})
	switch whom := (auth.Key{Name: act.Name}).CallerID(); e.Tool {
	case "limits.set":
		text := fmt.Sprintf("Set %s's limit on %s to %s", label(act.Profile), limit.Subject(), limit.Show(act.Max, act.Currency))
		if until, isTime := w.moment(act.Until, false); isTime {
			text += " until " + until
		}
		return text + " (normally " + limit.Show(act.InFile, act.Currency) + ")"
	case "limits.reset":
		return fmt.Sprintf("Put %s's limit on %s back to normal", label(act.Profile), limit.Subject())
	case "keys.set-profile", "grants.set-profile":
		return fmt.Sprintf("Moved %s from %s to %s", w.quotedName(whom), label(cmp.Or(act.From, w.serverProfile)), label(act.To))
	case "keys.rotate":
		return "Gave " + w.quotedName(whom) + " a new key"
	}
	return ""
}

package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/replay"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// A replayed is the answer of "replay --json".
type replayed struct {
	*replay.Report
	// Adjustments are those that the store has now. The replay leaves them out.
	Adjustments measure.Adjustments `json:"adjustments"`
}

func (a *app) replayCommand() *cobra.Command {
	var asJSON, failOnWider, failOnStricter bool
	since := 7 * measure.Day
	cmd := &cobra.Command{
		Use:   "replay PROFILE",
		Short: "Judge a profile's past calls by the folder's limits",
		Long: "Judge a profile's past calls by the limits and tools that the folder gives it, and list those\n" +
			"that would now be held, refused or let through. It reads the trail, writes nothing,\n" +
			"and asks the store nothing. Adjustments are left out.",
		Example: a.examples("replay --sandbox support --since 7d", "replay --sandbox support --tools tools.d --fail-on-wider"),
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if since == 0 {
				return misusef("--since must be more than 0")
			}
			_, profile, err := a.loadProfile(args[0])
			if err != nil {
				return err
			}
			var r replayed
			err = a.withAdmin(cmd.Context(), toRead, func(people *admin.Admin, _ *target) (err error) {
				if r.Report, err = replay.Run(cmd.Context(), people.Trail.DB(), profile, time.Now().Add(-since).UTC()); err != nil {
					return err
				}
				adjustments, err := people.Ledger.Adjustments(cmd.Context())
				r.Adjustments = append(measure.Adjustments{}, adjustments[profile.Name]...)
				return err
			})
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(a.Stdout, r)
			} else {
				err = a.printReplay(r, cmp.Or(r.Currency, profile.FirstCurrency()))
			}
			isWider, isStricter := r.LetThrough.Count+r.Eased.Count > 0, r.Held.Count+r.Refused.Count > 0
			if err == nil && ((failOnWider && isWider) || (failOnStricter && isStricter)) {
				return errReported
			}
			return err
		},
	}
	a.storeFlags(cmd)
	a.toolFolderFlag(cmd)
	set := cmd.Flags()
	set.Var(durationFlag{&since}, "since", "how far back to go, such as 24h or 30d")
	set.BoolVar(&failOnWider, "fail-on-wider", false, "exit with 1 if a call that was held would run, or one that was refused would not be")
	set.BoolVar(&failOnStricter, "fail-on-stricter", false, "exit with 1 if a call would newly be held or refused")
	set.BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func verdictCounts(counts map[policy.Verdict]int) string {
	return fmt.Sprintf("%d run, %d held, %d refused", counts[policy.Run], counts[policy.Held], counts[policy.Refuse])
}

func (a *app) printReplay(r replayed, currency money.Currency) error {
	a.printf("%s: %s since %s\n", r.Profile, count(r.Judged, "call"), r.Since.Format(time.RFC3339))
	a.printf("  then  %s\n  now   %s\n", verdictCounts(r.Was), verdictCounts(r.Now))
	a.printCalls("Would be held, and ran", r.Held, currency)
	a.printCalls("Would be refused", r.Refused, currency)
	a.printCalls("Would be let through", r.LetThrough, currency)
	a.printCalls("Would be held, and were refused", r.Eased, currency)
	var rows [][]string
	for _, h := range r.Limits {
		figure, _ := h.Limit.Figure(currency)
		rows = append(rows, []string{h.Limit.Subject(), figure, h.Limit.Show(h.Peak, currency), strconv.Itoa(h.Stopped)})
	}
	a.printf("\n")
	err := printTable(a.Stdout, "LIMIT MAX MOST-ASKED CALLS-OVER", rows)
	if len(r.UnusedTools) > 0 {
		a.printf("\nNever called\n  %s\n", wrap(r.UnusedTools, "\n  "))
	}
	a.printCaveats(r)
	return err
}

func (a *app) printCalls(title string, calls replay.Calls, currency money.Currency) {
	if calls.Count > 0 {
		a.printf("\n%s: %d\n", title, calls.Count)
	}
	for _, call := range calls.First {
		var causes []string
		if call.LacksTool != "" {
			causes = append(causes, "the profile lacks "+call.LacksTool)
		}
		for _, c := range call.Over {
			causes = append(causes, fmt.Sprintf("%s: %s of %s", c.Subject, c.Unit.Show(c.Used+c.Amount, currency), c.Unit.Show(c.Max, currency)))
		}
		if call.Answer != "" {
			causes = append(causes, "its approval is "+call.Answer)
		}
		a.printf("  %s\n", visible(fmt.Sprintf("row %d, %s, %s: %s", call.Row, call.At.Format(time.RFC3339), call.Caller, cmp.Or(call.Summary, call.Tool))))
		if causes != nil {
			a.printf("    %s\n", visible(strings.Join(causes, "; ")))
		}
	}
	if more := calls.Count - len(calls.First); more > 0 {
		a.printf("  and %d more\n", more)
	}
}

func (a *app) printCaveats(r replayed) {
	a.printf("\nAssumed\n  Agents ask for the same, and a person approves whatever is newly held.\n")
	a.printf("  Rules, guards and tools' budgets say what they said then, and prices stand where they stood.\n")
	if n := len(r.Adjustments); n > 0 {
		a.printf("  The files' figures bind, and no others. This store has %s, which \"%s limits list\" shows.\n", count(n, "adjustment"), a.Name)
	}
	a.printf("\nNot judged\n  Calls that were refused before any limit was weighed, such as those of a tool that the profile lacked.\n")
	if r.Unrecorded > 0 {
		a.printf("  %s of an earlier release, which kept too little.\n", count(r.Unrecorded, "call"))
	}
	if r.Rough > 0 {
		a.printf("  For %s, earlier moves of the same prices, since no limit had that period then.\n", count(r.Rough, "call"))
	}
}

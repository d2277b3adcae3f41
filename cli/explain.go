package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/powers"
)

func (a *app) explainCommand() *cobra.Command {
	var asJSON bool
	var code string
	cmd := &cobra.Command{
		Use:   "explain PROFILE",
		Short: "Say what a profile can see and do, and its worst day",
		Long: "Say what a profile can see and change, the most that its holders can do in 24 hours\n" +
			"without a person, and what no limit bounds. No store is contacted.",
		Example: a.examples("explain support", "explain helpdesk --tools tools.d --currency EUR --json"),
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			var currency money.Currency
			if code != "" {
				amount, err := money.Parse("0 " + code)
				if err != nil {
					return misusef("--currency takes a code such as USD")
				}
				currency = amount.Currency
			}
			if a.flags.Profile = args[0]; args[0] == "" {
				return misusef("name a profile")
			}
			_, profile, err := a.loadTools()
			if err != nil {
				return err
			}
			explanation := powers.Explain(profile, currency)
			if asJSON {
				return printJSON(a.Stdout, explanation)
			}
			a.printExplanation(explanation)
			return nil
		},
	}
	a.toolFolderFlag(cmd)
	cmd.Flags().StringVar(&code, "currency", "", "the shop's currency, as a `code` (default: the profile's first)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) printExplanation(e powers.Explanation) {
	section := func(title string, lines ...string) {
		if lines = trimmed(lines); len(lines) > 0 {
			a.printf("\n%s\n  %s\n", title, strings.Join(lines, "\n  "))
		}
	}
	a.printf("%s\n", strings.TrimSuffix(e.Profile+": "+visible(e.Description), ": "))
	section("Reads", wrap(e.Reads, "\n  "))
	var writes, worst, unbounded []string
	for _, w := range e.Writes {
		writes = append(writes, w.Tool+" ("+w.Service+"): "+visible(w.Does))
	}
	section("Changes", cmp.Or(strings.Join(writes, "\n  "), "nothing"))
	section("Sees masked", strings.Join(e.Masked, ", "))
	section("Never sees", strings.Join(e.Hidden, ", "))
	section("No mask covers", e.NotMasked...)
	if len(e.Masked)+len(e.Hidden) == 0 {
		section("Masks", "none: it sees all that its tools return, customers' details and costs included")
	}
	section("Limits", e.Limits...)
	section("Rules", e.Rules...)
	for _, bound := range e.WorstDay {
		worst = append(worst, bound.Text)
	}
	if e.DeepestCut > 0 {
		worst = append(worst, "a price cut and a discount together: "+measure.Discount.Show(e.DeepestCut, "")+" off")
	}
	if e.LeavesUnpaid > 0 {
		line := "goods that can leave unpaid, with orders that it marks paid or adds to: " + measure.Name("shipped_unpaid").Show(e.LeavesUnpaid, e.Currency)
		if e.LeavesUnpaidForEachCaller {
			line += ", and more with each further caller"
		}
		worst = append(worst, line)
	}
	section("Worst day, for all its keys together and without a person", worst...)
	for _, gap := range e.Unbounded {
		unbounded = append(unbounded, gap.Text)
	}
	section("Unbounded", cmp.Or(strings.Join(unbounded, "\n  "), "nothing"))
}

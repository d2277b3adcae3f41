package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
)

func (a *app) explainCommand() *cobra.Command {
	var asJSON bool
	var code string
	cmd := &cobra.Command{
		Use:   "explain PROFILE",
		Short: "Say what a profile can see and do, and its worst day",
		Long: "Say what a profile can see and change, the most that its holders can do in 24 hours\n" +
			"without a person, and what no limit bounds. No store is contacted, unless a flag\n" +
			"names one: its adjusted limits are then shown with both figures.",
		Example: a.examples("explain support", "explain helpdesk --tools tools.d --currency EUR --json"),
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var currency money.Currency
			if code != "" {
				amount, err := money.Parse("0 " + code)
				if err != nil {
					return misusef("--currency takes a code such as USD")
				}
				currency = amount.Currency
			}
			set, profile, err := a.loadProfile(args[0])
			if err != nil {
				return err
			}
			if slices.ContainsFunc([]string{"store", "sandbox", "store-id", "data", "db"}, cmd.Flags().Changed) {
				adjustments, shops, err := a.adjustmentsInStore(cmd.Context())
				if err != nil {
					return err
				}
				currency = cmp.Or(currency, shops)
				profile = profile.Adjusted(adjustments[profile.Name], currency)
			}
			explanation := powers.Explain(set, profile, currency)
			if asJSON {
				return printJSON(a.Stdout, explanation)
			}
			a.printExplanation(explanation)
			if off := set.Off(); profile.AllTools && len(off) > 0 {
				a.printf("\nThis leaves out the toolsets %s. Pass --toolsets as the server has it.\n", strings.Join(off, ", "))
			}
			return nil
		},
	}
	a.toolFolderFlag(cmd)
	a.trailFlags(cmd)
	cmd.Flags().StringSliceVar(&a.flags.Toolsets, "toolsets", nil, "the server's (`names`, or \"all\"), for a profile that has whatever it serves")
	cmd.Flags().StringVar(&code, "currency", "", "the shop's currency, as a `code` (default: the profile's first)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) printExplanation(e powers.Explanation) {
	a.printf("%s\n", strings.TrimSuffix(e.Profile+": "+visible(e.Description), ": "))
	for _, section := range e.Sections() {
		a.printf("\n%s\n", section.Title)
		if section.Names {
			a.printf("  %s\n", wrap(section.Lines, "\n  "))
			continue
		}
		for _, line := range section.Lines {
			a.printf("  %s\n", visible(line))
		}
	}
}

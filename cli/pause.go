package cli

import (
	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
)

func (a *app) keysPauseCommand() *cobra.Command {
	return a.pauseCommand(agentKeys, true, &cobra.Command{
		Use: "pause NAME | --all", Short: "Stop writes at once, on every server",
		Long: "Stop the writes of one agent key, at once and on every server. Reads go on.\n\n" +
			"--all stops every caller's writes: agent keys, those made later, store credentials and stdio.",
		Example: a.examples("keys pause --sandbox helpdesk", "keys pause --sandbox --all"),
	})
}

func (a *app) keysResumeCommand() *cobra.Command {
	return a.pauseCommand(agentKeys, false, &cobra.Command{
		Use: "resume [NAME]", Short: "End a pause",
		Long: "End the pause of one agent key. Without a name, end the pause of all writes;\nkeys that were paused by name stay paused.",
	})
}

func (a *app) pauseCommand(kind keyKind, pause bool, cmd *cobra.Command) *cobra.Command {
	var all bool
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name := ledger.Everyone
		switch {
		case len(args) == 1 && !all:
			name = kind.name(args[0])
		case len(args) == 1 || ((pause || kind == grants) && !all):
			return misusef("give either a %s's name or --all", kind)
		}
		by, err := a.person()
		if err != nil {
			return err
		}
		return a.withLedger(cmd.Context(), false, func(book *ledger.Ledger, _ *target) error {
			if err := book.SetPaused(cmd.Context(), name, pause, by); err != nil {
				return err
			}
			paused, err := book.Pauses(cmd.Context())
			if err == nil {
				a.printPauses(paused)
			}
			return err
		})
	}
	a.storeFlags(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "every caller")
	return cmd
}

func (a *app) printPauses(paused []string) {
	if len(paused) == 0 {
		a.printf("Nothing is paused.\n")
	}
	for _, caller := range paused {
		if caller == ledger.Everyone {
			a.printf("All writes are paused.\n")
		} else {
			a.printf("%s is paused.\n", caller)
		}
	}
}

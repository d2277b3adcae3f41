package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
)

func (a *app) pauseCommand(kind keyKind, pause bool, cmd *cobra.Command) *cobra.Command {
	var all bool
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name := auth.Everyone
		switch {
		case len(args) == 1 && !all:
			name = kind.name(args[0])
		case len(args) == 1 || ((pause || kind == grants) && !all):
			return misusef("give either a %s's name or --all", kind)
		}
		return a.asPerson(cmd.Context(), toAct, func(people *admin.Admin, by auth.Caller, t *target) error {
			if served, err := people.Trail.DB().WasServed(cmd.Context()); err != nil {
				return err
			} else if !served && name == auth.Everyone {
				return fmt.Errorf("no server has used the trail in %s, so no agent would notice; pass --data or --db as the server has them", t.DataDir)
			}
			act := people.Resume
			if pause {
				act = people.Pause
			}
			if err := act(cmd.Context(), by, name); err != nil {
				return err
			}
			paused, err := people.Keyring.Pauses(cmd.Context())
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
		if caller == auth.Everyone {
			a.printf("All writes are paused.\n")
		} else {
			a.printf("%s is paused.\n", caller)
		}
	}
}

package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
)

func (a *app) setProfileCommand(kind keyKind) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set-profile NAME PROFILE",
		Short: "Move a " + string(kind) + " to another profile, on every server",
		Long: "Bind a " + string(kind) + " to another profile. Its name, its history and any cap on its rights stay.\n" +
			"Its open approvals end, and a plan that it is running stops.",
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, profile, err := a.loadProfile(args[1])
			if err != nil {
				return err
			}
			return a.asPerson(cmd.Context(), toAct, func(people *admin.Admin, by auth.Caller, _ *target) error {
				if err := people.Move(cmd.Context(), by, kind.name(args[0]), profile); err != nil {
					return err
				}
				key, err := people.Keyring.Key(cmd.Context(), kind.name(args[0]))
				if err != nil {
					return err
				}
				a.printf("%s has the profile %s.\n", key.CallerID(), key.Profile)
				if len(key.Rights) > 0 {
					a.warnf("Its rights are still capped at %s.\n", strings.Join(key.Rights, ", "))
				}
				a.describeProfileOf(admin.NewKey{Profile: profile, ReadOnly: key.ReadOnly})
				return nil
			})
		},
	}
	a.storeFlags(cmd)
	a.toolFolderFlag(cmd)
	return cmd
}

func (a *app) rotateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rotate NAME",
		Short: "Give an agent key a new secret, and print it once",
		Long: "Print a new secret for an agent key, alone on standard output. The old one ends at once,\n" +
			"on every server. The key's name, history, profile and expiry stay.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.asPerson(cmd.Context(), toAct, func(people *admin.Admin, by auth.Caller, _ *target) error {
				secret, err := people.Rotate(cmd.Context(), by, agentKeys.name(args[0]), "")
				if err == nil {
					a.printf("%s\n", secret)
					a.warnf("The old secret has ended. The new one is not shown again.\n")
				}
				return err
			})
		},
	}
	a.storeFlags(cmd)
	return cmd
}

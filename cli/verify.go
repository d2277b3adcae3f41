package cli

import (
	"errors"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
)

var chainHash = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (a *app) auditVerifyCommand() *cobra.Command {
	var head string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check that no write row was changed or removed",
		Long: "Check the hash chain of the write rows, and print its head. Exits with 1 if it is broken.\n\n" +
			"Keep the head somewhere else and pass it as --head later: only that shows that the\n" +
			"newest rows were not removed, and that the chain was not rebuilt.",
		Example: a.examples("audit verify --sandbox"),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// An empty --head, as from an unset variable, must not pass as checked.
			if head = strings.ToLower(strings.TrimSpace(head)); cmd.Flags().Changed("head") && !chainHash.MatchString(head) {
				return misusef("--head takes the 64 hex digits that an earlier run printed")
			}
			return a.withTrail(cmd.Context(), toRead, func(calls *audit.Trail, _ *target) error {
				report, err := calls.Inspect(cmd.Context(), head)
				switch {
				case err != nil:
				case asJSON:
					err = printJSON(a.Stdout, report)
				case report.Fault != "":
					a.printf("BROKEN: %s\n", report.Fault)
				case report.Rows == 0:
					a.printf("ok: no write yet\n")
				default:
					a.printf("ok: %s\nhead %s\n", count(int(report.Rows), "write row"), report.Head)
				}
				if err == nil && report.Fault != "" {
					return errReported
				}
				return err
			})
		},
	}
	a.storeFlags(cmd)
	cmd.Flags().StringVar(&head, "head", "", "a `hash` from an earlier run, which must still be in the chain")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) auditResolveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resolve ID... ok|error",
		Short: "Settle writes whose outcome is unknown",
		Long: "Settle writes that the server could not, after looking at the store or the payment provider.\n\n" +
			"ok says that the change was made. error says that it was not, and gives its budgets\nand its idempotency key back.",
		Example: a.examples("audit resolve --sandbox 42 error", "audit resolve --sandbox 43 44 47 ok"),
		Args:    cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			outcome := args[len(args)-1]
			var ids []int64
			for _, arg := range strings.Fields(strings.ReplaceAll(strings.Join(args[:len(args)-1], " "), ",", " ")) {
				id, err := parseID(arg)
				if err != nil {
					return err
				}
				ids = append(ids, id)
			}
			return a.asPerson(cmd.Context(), toAct, func(people *admin.Admin, by auth.Caller, _ *target) (failed error) {
				for _, id := range ids {
					if err := people.Settle(cmd.Context(), by, id, outcome); err != nil {
						failed = errors.Join(failed, err)
					} else {
						a.printf("Row %d is settled as %s.\n", id, outcome)
					}
				}
				return failed
			})
		},
	}
	a.storeFlags(cmd)
	return cmd
}

package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check a live store, without changing it",
		Long: "Check that a server with these flags would work: the store, $" + envToken + ",\n" +
			"the routes that the tools bind, the shape of real replies, and the trail.\n\n" +
			"The store gets only GETs. The trail is opened as a server would open it, and made if\n" +
			"it is missing. Exits with 1 if a check fails.\n\n" +
			"--public-url also checks a running server from outside, as a hosted client finds it,\n" +
			"and names what a proxy has broken. That needs no store and no token.",
		Example: a.examples("doctor --sandbox", "doctor --store https://shop.example.com --json", "doctor --public-url https://agents.example.com"),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := a.examine(cmd.Context())
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(a.Stdout, map[string]doctor.Report{"checks": report})
			} else {
				a.printChecks(report)
				if a.namesStore() && !a.flags.sandbox && !a.flags.ReadOnly && a.flags.tools == "" {
					a.printf("To serve this store, also pass --tools DIR, --tools builtin or --read-only.\n")
				}
			}
			if err == nil && report.Count(doctor.Failed) > 0 {
				return errReported
			}
			return err
		},
	}
	a.storeFlags(cmd)
	a.toolFlags(cmd)
	a.gateFlags(cmd)
	cmd.Flags().StringVar(&a.flags.PublicURL, "public-url", "", "walk OAuth's discovery at the `URL` of a running server")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) namesStore() bool {
	return a.flags.sandbox || a.flags.StoreURL != "" || a.Getenv(envURL) != ""
}

func (a *app) examine(ctx context.Context) (doctor.Report, error) {
	if a.flags.PublicURL == "" {
		return a.examineStore(ctx)
	}
	outside, err := doctor.Discover(ctx, a.flags.PublicURL)
	if err != nil {
		return nil, misuseError{err}
	} else if !a.namesStore() {
		return outside, nil
	}
	report, err := a.examineStore(ctx)
	return append(report, outside...), err
}

func (a *app) examineStore(ctx context.Context) (doctor.Report, error) {
	t, err := a.openTarget()
	if err != nil {
		return nil, err
	}
	report, err := doctor.Run(ctx, doctor.Config{
		Store: a.storeConfig(t), Token: t.AdminToken,
		DispatchRight: t.DispatchRight, AuditRight: t.AuditRight, Tools: a.toolSource(a.flags.tools), ReadOnly: t.ReadOnly, Profile: t.Profile,
		CheckTrail: func(ctx context.Context) ([]auth.Key, error) {
			trail, err := a.visitTrail(ctx, t, false)
			if err != nil {
				return nil, err
			}
			keys, err := auth.NewKeyring(trail).Keys(ctx)
			return keys, errors.Join(err, trail.Check(ctx), trail.Close())
		},
	})
	return report, errors.Join(err, t.close())
}

func (a *app) printChecks(report doctor.Report) {
	const indent = "         "
	for _, c := range report {
		lines := strings.Split(strings.TrimSpace(c.Detail), "\n")
		if c.Fix != "" {
			lines = append(lines, "To do: "+c.Fix)
		}
		for i := range lines {
			lines[i] = visible(strings.TrimSpace(lines[i]))
		}
		a.printf("%-*s%s: %s\n", len(indent), c.Status, c.Name, strings.Join(lines, "\n"+indent))
	}
	a.printf("\n%d ok, %d failed, %d skipped, %s\n",
		report.Count(doctor.OK), report.Count(doctor.Failed), report.Count(doctor.Skipped), count(report.Count(doctor.Warning), "warning"))
}

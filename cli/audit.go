package cli

import (
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

func (a *app) auditCommand() *cobra.Command {
	return group("audit", "Read, check and export the trail of calls",
		a.auditListCommand(), a.auditExportCommand(), a.auditVerifyCommand(), a.auditResolveCommand())
}

// filterFlags are named like the audit route's parameters, and read by the same code.
func filterFlags(cmd *cobra.Command) {
	set := cmd.Flags()
	set.String("kind", "write", "write, read or all")
	set.String("tool", "", "only this tool's rows (`name`)")
	set.String("outcome", "", "only this `outcome`, such as ok, error or unknown")
	set.String("caller", "", "only this caller's rows (`id`, such as user:1)")
	set.String("parent", "", "only the effects of the plan in this `row`; 0 for calls without their effects")
	set.String("from", "", "from this `date` (UTC) or RFC 3339 time on")
	set.String("to", "", "before this `date` or time")
}

func readFilter(cmd *cobra.Command) (audit.Filter, error) {
	query := url.Values{}
	cmd.Flags().Visit(func(f *pflag.Flag) { query.Set(f.Name, f.Value.String()) })
	filter, err := audit.ParseFilter(query)
	if err != nil {
		return filter, misusef("--%w", err)
	}
	return filter, nil
}

func (a *app) auditListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List calls, newest first",
		Example: a.examples("audit list --sandbox", "audit list --store https://shop.example.com --outcome unknown"),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			filter, err := readFilter(cmd)
			if err != nil {
				return err
			}
			return a.withTrail(cmd.Context(), toRead, func(calls *audit.Trail, _ *target) error {
				page, err := calls.List(cmd.Context(), filter)
				switch {
				case err != nil:
					return err
				case asJSON:
					return printJSON(a.Stdout, page)
				}
				if len(page.Rows) == 0 && !filter.Reads {
					a.warnf("No write matches; --kind all lists reads too.\n")
				}
				return a.printRows(page)
			})
		},
	}
	a.storeFlags(cmd)
	filterFlags(cmd)
	cmd.Flags().Int("limit", 50, "show at most this many rows, up to 200")
	cmd.Flags().Int("offset", 0, "skip this many rows")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, as the audit route does")
	return cmd
}

// detailOf puts how a row in doubt was settled in place of its error, which no longer holds.
func detailOf(r audit.Row) string {
	switch {
	case r.ResolvedBy == audit.Server.ID:
		return "settled by the server: " + r.Evidence
	case r.ResolvedBy != "":
		return "settled by " + r.ResolvedBy
	case r.Evidence != "":
		return "needs a person: " + r.Evidence
	}
	return jsonvalue.Clip(r.Detail, 100)
}

func (a *app) printRows(page audit.Page) error {
	var rows [][]string
	for _, r := range page.Rows {
		rows = append(rows, []string{
			strconv.FormatInt(r.ID, 10), r.CalledAt.Format(time.RFC3339), r.Caller, r.Tool, r.Outcome,
			jsonvalue.Clip(string(r.Arguments), 60), detailOf(r), r.Summary,
		})
	}
	if err := printTable(a.Stdout, "ID TIME CALLER TOOL OUTCOME ARGUMENTS DETAIL SUMMARY", rows); err != nil {
		return err
	}
	if slices.ContainsFunc(page.Rows, func(r audit.Row) bool { return r.Outcome == audit.Unknown }) {
		a.warnf("A running server settles the unknown rows that the store can prove. For the others, check the store, "+
			"or for a refund the payment provider, and then run \"%s audit resolve\".\n", a.Name)
	}
	if next := page.Meta.Offset + len(page.Rows); next < page.Meta.Total {
		a.warnf("There are more rows; continue with --offset %d.\n", next)
	}
	return nil
}

package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func (a *app) undoCommand() *cobra.Command {
	var request dispatcher.UndoRequest
	var since string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "undo ROW | --caller ID --since TIME",
		Short: "Take an agent's changes back",
		Long: "Take back one row of the trail, a whole plan, or all that one caller has changed since a time.\n\n" +
			"Only the fields that a change set are restored, and only where they still hold what it left.\n" +
			"No limit or pause stops it. Exits with 1 if anything is left as it is.",
		Example: a.examples("undo --sandbox 42", "undo --sandbox --caller key:helpdesk --since 2h --dry-run"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			switch {
			case (len(args) == 1) == cmd.Flags().Changed("caller"):
				return misusef("name either a row, or --caller and --since")
			case len(args) == 1:
				request.Row, err = parseID(args[0])
			default:
				request.Since, err = parseSince(since)
			}
			if notPerson := a.checkPerson(); err != nil || notPerson != nil {
				return cmp.Or(err, notPerson)
			}
			report, err := a.undo(cmd.Context(), request)
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(a.Stdout, report)
			} else {
				a.printUndo(report, request.DryRun)
			}
			if err == nil && !report.Complete() {
				return errReported
			}
			return err
		},
	}
	a.storeFlags(cmd)
	a.toolFolderFlag(cmd)
	a.gateFlags(cmd)
	set := cmd.Flags()
	set.StringVar(&request.Caller, "caller", "", "every change of the caller with this `id`, such as key:helpdesk")
	set.StringVar(&since, "since", "", "how far back: a length of `time` such as 2h, or an RFC 3339 time")
	set.BoolVar(&request.DryRun, "dry-run", false, "only say what would be undone")
	set.StringVar(&request.Preview, "preview", "", "undo exactly what the dry run that gave this `code` listed, or nothing")
	set.BoolVar(&asJSON, "json", false, "print JSON")
	cmd.MarkFlagsRequiredTogether("caller", "since")
	return cmd
}

func parseSince(text string) (time.Time, error) {
	if ago, err := registry.ParseDuration(text); err == nil && ago > 0 {
		return time.Now().Add(-ago), nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return at, misusef("--since takes a length of time such as 2h or 7d, or a time such as 2026-01-31T14:00:00+01:00")
	}
	return at, nil
}

// undo needs the folder's services and no tool, so a broken tool cannot stop it.
func (a *app) undo(ctx context.Context, request dispatcher.UndoRequest) (report *dispatcher.UndoReport, err error) {
	err = a.withStore(ctx, func(people *admin.Admin, by auth.Caller, client *store.Client) (err error) {
		tools, findings := a.toolSource(a.flags.tools).LoadServices(client)
		if tools == nil {
			return findings.Err()
		}
		if people.Dispatcher, err = dispatcher.New(ctx, tools.Visiting(), dispatcher.Config{Trail: people.Trail}); err != nil {
			return err
		}
		defer people.Dispatcher.Close()
		report, err = people.Undo(ctx, by, request)
		return err
	})
	return report, err
}

func (a *app) printUndo(report *dispatcher.UndoReport, dryRun bool) {
	undone := "undone"
	if dryRun {
		undone = "would undo"
	}
	list := func(label string, items []dispatcher.UndoItem) {
		for _, item := range items {
			a.printf("%-10s row %d: %s\n", label, item.Row, visible(item.Summary))
			if item.Note != "" {
				a.printf("%-10s %s\n", "", visible(item.Note))
			}
		}
	}
	list(undone, report.Undone)
	list("already", report.Already)
	list("conflict", report.Conflicts)
	list("permanent", report.Permanent)
	if len(report.Undone)+len(report.Already)+len(report.Conflicts)+len(report.Permanent) == 0 && report.Stopped == "" {
		a.printf("There is no change to undo; \"%s audit list\" shows the callers and their rows.\n", a.Name)
		return
	}
	if dryRun {
		undone = "to undo"
	}
	a.printf("%d %s, %s, %d permanent\n", len(report.Undone), undone, count(len(report.Conflicts), "conflict"), len(report.Permanent))
	if len(report.Already) > 0 {
		a.printf("%d had been put back already.\n", len(report.Already))
	}
	if dryRun && len(report.TakenBack()) > 0 {
		a.printf("To undo exactly this, replace --dry-run with --preview %s\n", report.Preview)
	}
	if report.Stopped != "" {
		a.printf("Stopped: %s. Run it again to go on.\n", visible(report.Stopped))
	}
}

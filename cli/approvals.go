package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

func (a *app) approvalsCommand() *cobra.Command {
	return group("approvals", "Approve or deny held calls", a.approvalsListCommand(), a.approvalsShowCommand(),
		a.decideCommand("approve", "Let the same caller repeat a held call, once", true),
		a.decideCommand("deny", "Refuse a held call, or take back an unused approval", false))
}

func (a *app) approvalsListCommand() *cobra.Command {
	var asJSON, all bool
	var limit, offset uint
	cmd := &cobra.Command{
		Use: "list", Short: "List the calls that wait, newest first", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withAdmin(cmd.Context(), toRead, func(people *admin.Admin, _ *target) error {
				approvals, total, err := people.Approvals(cmd.Context(), admin.ApprovalFilter{Waiting: !all, Limit: int(limit), Offset: int(offset)})
				if err != nil {
					return err
				}
				if next := int(offset) + len(approvals); next < total {
					a.warnf("There are %d more; see them with --offset %d.\n", total-next, next)
				}
				if asJSON {
					return printJSON(a.Stdout, map[string][]ledger.Approval{"approvals": approvals})
				}
				var rows [][]string
				for _, p := range approvals {
					rows = append(rows, []string{strconv.FormatInt(p.ID, 10), string(p.Status), p.Caller, p.Tool,
						p.ExpiresAt.Format(time.RFC3339), argumentsOf(&p), strings.Join(p.Told, "; "), p.Summary, p.Customer})
				}
				return printTable(a.Stdout, "ID STATUS CALLER TOOL EXPIRES ARGUMENTS WHY SUMMARY CUSTOMER", rows)
			})
		},
	}
	a.storeFlags(cmd)
	cmd.Flags().UintVar(&limit, "limit", 200, "list this `many`, at most 200")
	cmd.Flags().UintVar(&offset, "offset", 0, "skip this `many`")
	cmd.Flags().BoolVar(&all, "all", false, "list decided and expired ones too")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the request and the looked-up records")
	return cmd
}

func (a *app) decideCommand(verb, short string, approve bool) *cobra.Command {
	d := admin.Answer{Approve: approve}
	var leaveOut string
	cmd := &cobra.Command{
		Use: verb + " ID", Short: short, Args: cobra.ExactArgs(1),
		Long: short + ".\n\nYou decide as cli:<your user>, and must not be the caller. $" + envToken +
			" must hold\nthe tool's rights and the right to read the trail.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if d.ID, err = parseID(args[0]); err != nil {
				return err
			}
			if cmd.Flags().Changed("leave-out") {
				if d.LeaveOut, err = sentence.ParseNumbers(leaveOut, plan.MaxEffects); err != nil {
					return misusef("--leave-out: %v", err)
				}
			}
			if err := a.checkPerson(); err != nil {
				return err
			}
			if d.Run {
				return a.approveAndRun(cmd.Context(), d)
			}
			return a.withStore(cmd.Context(), func(people *admin.Admin, by auth.Caller, _ *store.Client) error {
				decided, err := people.Answer(cmd.Context(), by, d)
				if err == nil {
					a.printf("Approval %d is %s: %s, %s %s\n", decided.ID, decided.Status, decided.Caller, decided.Tool, visible(argumentsOf(decided)))
					a.printLeftOut(decided)
				}
				return err
			})
		},
	}
	a.storeFlags(cmd)
	a.gateFlags(cmd)
	if approve {
		a.toolFolderFlag(cmd)
		cmd.Flags().StringVar(&leaveOut, "leave-out", "", "approve all but these `rows`, as \"approvals show\" numbers them, such as 2,5-9")
		cmd.Flags().BoolVar(&d.Run, "run", false, "run the call at once, for its agent; pass --tools as the server has it")
	}
	cmd.Flags().StringVar(&d.Note, "note", "", "a `text` for the trail; the agent reads that of a denial")
	return cmd
}

func (a *app) approvalsShowCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "show ID", Short: "Show one held call, with every change of its plan", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			id, err := parseID(args[0])
			if err != nil {
				return err
			}
			held, err := a.findApproval(cmd.Context(), id)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(a.Stdout, held)
			}
			a.printApproval(held)
			return nil
		},
	}
	a.storeFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with each request")
	return cmd
}

func (a *app) findApproval(ctx context.Context, id int64) (held *ledger.Approval, err error) {
	err = a.withAdmin(ctx, toRead, func(people *admin.Admin, _ *target) (err error) {
		held, err = people.Approval(ctx, id)
		return err
	})
	return held, err
}

func (a *app) printApproval(held *ledger.Approval) {
	line := func(label, text string) {
		if text != "" {
			a.printf("%-10s %s\n", label, visible(text))
		}
	}
	line("Approval", fmt.Sprintf("%d, %s, until %s", held.ID, held.Status, held.ExpiresAt.Format(time.RFC3339)))
	line("Summary", held.Summary)
	line("Customer", held.Customer)
	line("Call", held.Caller+", "+held.Tool+" "+argumentsOf(held))
	for _, reason := range held.Told {
		line("Why", reason)
	}
	for _, notice := range held.Notices {
		line("Notice", notice)
	}
	if held.Undoable != nil {
		line("Undo", strings.TrimSpace(map[bool]string{true: "It can be undone. ", false: "It cannot be undone. "}[*held.Undoable]+held.Stays))
	}
	leftOut := held.RowsLeftOut()
	for _, effect := range held.Effects {
		// Only a number that --leave-out takes is shown.
		label := "Change"
		if effect.Part != nil {
			label = strconv.Itoa(effect.Part.Number)
		}
		if effect.Part != nil && leftOut[effect.Part.Number] {
			label += " (out)"
		} else if effect.IsCause {
			label += " (held)"
		}
		text := effect.Summary
		if held.Target != "" {
			// The line of the call does not have the rows.
			text += "  " + string(effect.Input)
		}
		line(label, text)
	}
	// These come last, where a long list leaves them in sight.
	if held.Status == ledger.Waiting {
		line("In part", adviceOnCauses(held.Effects))
	}
	a.printLeftOut(held)
}

// argumentsOf never cuts them, since they are what is being approved. It only counts a batch's rows, which "show" lists.
func argumentsOf(held *ledger.Approval) string {
	var batch struct{ Rows []json.RawMessage }
	if held.Target == "" || json.Unmarshal(held.Arguments, &batch) != nil || len(batch.Rows) < 2 {
		return string(held.Arguments)
	}
	return fmt.Sprintf("%d rows of %s", len(batch.Rows), held.Target)
}

// adviceOnCauses is "" unless some rows caused the hold and others did not.
func adviceOnCauses(effects []ledger.ShownEffect) string {
	causes, total := ledger.CausesOf(effects)
	if len(causes) == 0 || len(causes) == total {
		return ""
	}
	return fmt.Sprintf("To approve the other %d, without those marked (held): --leave-out %s", total-len(causes), listOf(causes))
}

// listOf writes rising numbers as --leave-out takes them.
func listOf(numbers []int) string {
	rows := make([]sentence.Numbered, len(numbers))
	for i, number := range numbers {
		rows[i].Number = number
	}
	return strings.ReplaceAll(sentence.Numbers(rows), " ", "")
}

func (a *app) printLeftOut(held *ledger.Approval) {
	if summary := held.LeftOutSummary(); summary != "" {
		a.printf("%-10s %s\n", "Left out", visible(summary))
	}
}

// approveAndRun checks the folder first: a server on another one would end the approval for good.
func (a *app) approveAndRun(ctx context.Context, answer admin.Answer) error {
	held, err := a.findApproval(ctx, answer.ID)
	if err != nil {
		return err
	}
	a.flags.Toolsets = []string{registry.AllToolsets}
	set, _, err := a.loadTools()
	if err != nil {
		return err
	}
	if tool := set.Tool(held.Tool); tool == nil || !held.IsOf(tool) {
		return misusef("approval %d was asked for under another %s than this folder has; pass --tools as the server has it", held.ID, held.Tool)
	}
	return a.withServer(ctx, slog.LevelWarn, func(srv *server.Server, _ *target) error {
		result, err := srv.ApproveAndRun(ctx, answer.ID, answer.Note, answer.LeaveOut...)
		return a.printResult(result, err, false)
	})
}

// withStore is asPerson for an act that the store gets to see. The person has the rights of the admin token.
func (a *app) withStore(ctx context.Context, f func(*admin.Admin, auth.Caller, *store.Client) error) error {
	return a.withAdmin(ctx, toAct, func(people *admin.Admin, t *target) error {
		client, err := store.New(a.storeConfig(t))
		if err != nil {
			return err
		}
		defer client.Close()
		people.Auth = &auth.Authenticator{Store: client, AdminToken: t.AdminToken, Pinned: t.StoreID != "", AuditRight: t.AuditRight}
		by := people.Auth.Authenticate(ctx, auth.Credential{Local: new(auth.ShellUser()), Right: store.RightAudit, Transport: "cli"}, true)
		if by.Unverified != nil {
			return by.Unverified
		}
		return f(people, by, client)
	})
}

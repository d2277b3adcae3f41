package cli

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/assembly"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func (a *app) approvalsCommand() *cobra.Command {
	return group("approvals", "Approve or deny held calls", a.approvalsListCommand(),
		a.decideCommand("approve", "Let the same caller repeat a held call, once", true),
		a.decideCommand("deny", "Refuse a held call, or take back an unused approval", false))
}

func (a *app) approvalsListCommand() *cobra.Command {
	var asJSON, all bool
	cmd := &cobra.Command{
		Use: "list", Short: "List the calls that wait, newest first", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withLedger(cmd.Context(), false, func(book *ledger.Ledger, _ *target) error {
				approvals, err := book.Approvals(cmd.Context(), !all)
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(a.Stdout, map[string][]ledger.Approval{"approvals": approvals})
				}
				var rows [][]string
				for _, p := range approvals {
					// The arguments are never cut: they are what is being approved.
					rows = append(rows, []string{strconv.FormatInt(p.ID, 10), string(p.Status), p.Caller, p.Tool,
						p.ExpiresAt.Format(time.RFC3339), string(p.Arguments), strings.Join(p.Reasons, "; "), p.Summary})
				}
				return printTable(a.Stdout, "ID STATUS CALLER TOOL EXPIRES ARGUMENTS WHY SUMMARY", rows)
			})
		},
	}
	a.storeFlags(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "list decided and expired ones too")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the request and the looked-up records")
	return cmd
}

func (a *app) decideCommand(verb, short string, approve bool) *cobra.Command {
	d := ledger.Answer{Approve: approve, Transport: "cli"}
	cmd := &cobra.Command{
		Use: verb + " ID", Short: short, Args: cobra.ExactArgs(1),
		Long: short + ".\n\nYou decide as cli:<your user>, and must not be the caller. $" + envToken +
			" must hold\nthe tool's rights and the right to read the trail.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if d.ID, err = parseID(args[0]); err != nil {
				return err
			}
			if _, err := a.person(); err != nil {
				return err
			}
			return a.withLedger(cmd.Context(), false, func(book *ledger.Ledger, t *target) (err error) {
				if d.By, err = t.approver(cmd.Context()); err != nil {
					return err
				}
				decided, err := book.Decide(cmd.Context(), d)
				if err == nil {
					a.printf("Approval %d is %s: %s, %s %s\n", decided.ID, decided.Status, decided.Caller, decided.Tool, visible(string(decided.Arguments)))
				}
				return err
			})
		},
	}
	a.storeFlags(cmd)
	a.gateFlags(cmd)
	cmd.Flags().StringVar(&d.Note, "note", "", "a `text` for the trail; the agent reads that of a denial")
	return cmd
}

// approver is the shell's user, with the rights of the bootstrap credential.
func (t *target) approver(ctx context.Context) (service.Caller, error) {
	client, err := store.New(store.Config{URL: t.StoreURL, Handler: t.StoreHandler, StoreID: t.StoreID})
	if err != nil {
		return service.Caller{}, err
	}
	defer client.Close()
	authenticator := auth.Authenticator{Store: client, AdminToken: t.AdminToken, Pinned: t.StoreID != "", AuditRight: t.AuditRight}
	caller := authenticator.Authenticate(ctx, auth.Credential{Local: new(assembly.ShellUser()), Right: store.RightAudit}, true)
	return caller.Caller, caller.Unverified
}

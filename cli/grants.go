package cli

import (
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
)

func (a *app) grantsCommand() *cobra.Command {
	return group("grants", "Manage the apps that people have connected with OAuth",
		a.listKeysCommand(grants, "List the grants, with who gave each to which app",
			"NAME STATUS PROFILE READ-ONLY GIVEN-BY GIVEN APP", grantRow),
		a.pauseCommand(grants, true, &cobra.Command{
			Use: "pause NAME | --all", Short: "Stop a grant's writes at once, on every server",
			Long: "Stop the writes of one grant, at once and on every server. Reads go on.\n\n--all stops every caller's writes, not only those of grants.",
		}),
		a.pauseCommand(grants, false, &cobra.Command{Use: "resume NAME | --all", Short: "End a pause"}),
		a.setProfileCommand(grants), a.revokeCommand(grants))
}

func grantRow(k auth.Key, status string) []string {
	return []string{strings.TrimPrefix(k.Name, auth.GrantPrefix), status, k.Profile, strconv.FormatBool(k.ReadOnly),
		k.CreatedBy, k.CreatedAt.Format(time.RFC3339), k.ClientName}
}

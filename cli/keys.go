package cli

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
)

func (a *app) keysCommand() *cobra.Command {
	return group("keys", "Make and manage agent keys, which work only here",
		a.keysCreateCommand(),
		a.listKeysCommand(agentKeys, "List the agent keys, without their secrets",
			"NAME STATUS RIGHTS READ-ONLY EXPIRES ALLOWED-TOOLS PROFILE", keyRow),
		a.pauseCommand(agentKeys, true, &cobra.Command{
			Use: "pause NAME | --all", Short: "Stop writes at once, on every server",
			Long: "Stop the writes of one agent key, at once and on every server. Reads go on.\n\n" +
				"--all stops every caller's writes: agent keys, those made later, store credentials and stdio.",
			Example: a.examples("keys pause --sandbox helpdesk", "keys pause --sandbox --all"),
		}),
		a.pauseCommand(agentKeys, false, &cobra.Command{
			Use: "resume [NAME]", Short: "End a pause",
			Long: "End the pause of one agent key. Without a name, end the pause of all writes;\nkeys that were paused by name stay paused.",
		}),
		a.setProfileCommand(agentKeys), a.rotateCommand(), a.revokeCommand(agentKeys))
}

var plainName = regexp.MustCompile(`^[\w.-]+$`)

func (a *app) keysCreateCommand() *cobra.Command {
	key := admin.NewKey{Lasts: admin.DefaultKeyLife}
	cmd := &cobra.Command{
		Use:   "create",
		Short: "Make an agent key and print its secret, once",
		Long: "Make an agent key and print its secret, alone on standard output. Only a hash is kept.\n\n" +
			"With --profile, the key has the rights that the profile's tools need at the time of\n" +
			"each call; --rights then caps those.\n" +
			"The server calls the store with $" + envToken + " on the key's behalf.",
		Example: a.examples("keys create --sandbox --name helpdesk --profile support",
			"keys create --sandbox --name refunds --rights orders.read,orders.refund --expires 720h"),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.readKeyFlags(cmd, &key); err != nil {
				return err
			}
			return a.asPerson(cmd.Context(), toCreate, func(people *admin.Admin, by auth.Caller, t *target) error {
				made, secret, err := people.CreateKey(cmd.Context(), by, key)
				if err != nil {
					return err
				}
				a.printf("%s\n", secret)
				a.warnf("Made key:%s for %s, valid until %s. The secret is not shown again.\nIt works on a server whose trail is %s\n",
					made.Name, describeStore(t), made.ExpiresAt.Format(time.RFC3339), describeTrail(t))
				a.describeProfileOf(key)
				return nil
			})
		},
	}
	a.storeFlags(cmd)
	set := cmd.Flags()
	set.StringVar(&key.Name, "name", "", "the key's `name` on the trail")
	a.toolFolderFlag(cmd)
	set.StringVar(&a.flags.Profile, "profile", "", "bind it to the profile of this `name`")
	set.StringSliceVar(&key.Rights, "rights", nil, "the `rights` it holds, with commas between")
	set.Var(durationFlag{&key.Lasts}, "expires", "how long it lasts, such as 720h or 30d")
	set.BoolVar(&key.ReadOnly, "read-only", false, "withhold every tool that writes")
	set.StringSliceVar(&key.AllowTools, "allow-tool", nil, "also let it call this `tool`, which binds a route outside the catalogue; it narrows nothing, as --profile does")
	cobra.CheckErr(cmd.MarkFlagRequired("name"))
	cmd.MarkFlagsOneRequired("profile", "rights")
	return cmd
}

func (a *app) readKeyFlags(cmd *cobra.Command, key *admin.NewKey) (err error) {
	key.Rights, key.AllowTools = trimmed(key.Rights), trimmed(key.AllowTools)
	if a.flags.Profile != "" && cmd.Flags().Changed("rights") && len(key.Rights) == 0 {
		return misusef("--rights is empty; leave it out for all that the profile needs")
	}
	for _, name := range slices.Concat(key.Rights, key.AllowTools) {
		if !plainName.MatchString(name) {
			return misusef("%q is not a right or a tool; put commas between them", name)
		}
	}
	a.warnOfUnknownRights(key.Rights)
	if a.flags.Profile != "" {
		if _, key.Profile, err = a.loadTools(); err != nil {
			return err
		}
	}
	if key.Profile != nil && !key.Profile.AllTools && len(key.AllowTools) > 0 {
		return misusef("the profile %s names its own tools, so --allow-tool adds none", key.Profile.Name)
	}
	if err := key.Check(); err != nil {
		return misuseError{err}
	}
	return nil
}

func (a *app) describeProfileOf(key admin.NewKey) {
	if key.Profile == nil {
		a.warnf("The server's profile binds it, which is \"default\" unless the server has --profile.\n")
		return
	}
	if warning := powers.Warning(key.Profile); warning != "" && !key.ReadOnly {
		a.warnf("warning: %s\n", warning)
	}
	a.warnf("\"%s explain %s\" says what it can do.\n", a.Name, key.Profile.Name)
}

func (a *app) warnOfUnknownRights(rights []string) {
	known := store.Rights()
	for _, s := range a.Services {
		known = append(known, s.Rights...)
	}
	for _, right := range rights {
		if near := suggest.Nearest(right, known); near == "" {
			a.warnf("warning: %q is not a known right; that is fine if a module declares it\n", right)
		} else if !slices.Contains(known, right) {
			a.warnf("warning: %q is not a known right; did you mean %q?\n", right, near)
		}
	}
}

// A keyKind is agent keys or grants, which the ledger keeps together.
type keyKind string

const (
	agentKeys keyKind = "key"
	grants    keyKind = "grant"
)

// name returns the ledger's for what a person typed, with or without the trail's prefix.
func (k keyKind) name(typed string) string {
	return auth.NameOf(string(k) + ":" + strings.TrimPrefix(typed, string(k)+":"))
}

func (a *app) listKeysCommand(kind keyKind, short, header string, row func(k auth.Key, status string) []string) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withAdmin(cmd.Context(), toRead, func(people *admin.Admin, _ *target) error {
				listed, err := a.listKeys(cmd.Context(), people.Keyring, kind)
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(a.Stdout, map[keyKind][]listedKey{kind + "s": listed})
				}
				var rows [][]string
				for _, k := range listed {
					rows = append(rows, row(k.Key, k.status()))
				}
				return printTable(a.Stdout, header, rows)
			})
		},
	}
	a.storeFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// A listedKey is one entry of "keys list --json".
type listedKey struct {
	auth.Key
	Paused bool `json:"paused"`
}

func (k listedKey) status() string {
	if k.Paused && k.Status() == auth.Active {
		return "paused"
	}
	return k.Status()
}

func (a *app) listKeys(ctx context.Context, keyring *auth.Keyring, kind keyKind) ([]listedKey, error) {
	keys, err := keyring.Keys(ctx)
	if err != nil {
		return nil, err
	}
	paused, err := keyring.Pauses(ctx)
	everyone := slices.Contains(paused, auth.Everyone)
	if everyone && kind == agentKeys {
		a.warnf("All writes are paused; \"%s keys resume --all\" ends that.\n", a.Name)
	}
	listed := []listedKey{}
	for _, k := range keys {
		if k.Noun() == string(kind) {
			listed = append(listed, listedKey{k, everyone || slices.Contains(paused, k.CallerID())})
		}
	}
	return listed, err
}

func keyRow(k auth.Key, status string) []string {
	return []string{k.Name, status, cmp.Or(strings.Join(k.Rights, ","), "-"), strconv.FormatBool(k.ReadOnly),
		k.ExpiresAt.Format(time.RFC3339), strings.Join(k.AllowTools, ","), k.Profile}
}

func (a *app) revokeCommand(kind keyKind) *cobra.Command {
	cmd := &cobra.Command{
		Use: "revoke NAME", Short: "End a " + string(kind) + " at once, on every server", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := kind.name(args[0])
			return a.asPerson(cmd.Context(), toAct, func(people *admin.Admin, by auth.Caller, _ *target) error {
				err := people.Revoke(cmd.Context(), by, name)
				if err == nil {
					a.printf("%s is revoked.\n", auth.Key{Name: name}.CallerID())
				}
				return err
			})
		},
	}
	a.storeFlags(cmd)
	return cmd
}

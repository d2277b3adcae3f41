package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
)

func (a *app) keysCommand() *cobra.Command {
	return group("keys", "Make and manage agent keys, which work only here", a.keysCreateCommand(), a.keysListCommand(),
		a.keysPauseCommand(), a.keysResumeCommand(), a.revokeCommand(agentKeys))
}

// person names who acts on the trail. An agent's key is no person.
func (a *app) person() (audit.Actor, error) {
	if a.Getenv(envKey) != "" {
		return audit.Actor{}, misusef("$%s is set, and an agent key can neither decide nor manage agent keys; unset it", envKey)
	}
	return audit.Actor{ID: auth.ShellUser().ID, Transport: "cli"}, nil
}

var plainName = regexp.MustCompile(`^[\w.-]+$`)

func (a *app) keysCreateCommand() *cobra.Command {
	var key ledger.Key
	lasts := 90 * 24 * time.Hour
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
			by, err := a.person()
			if err != nil {
				return err
			}
			if a.flags.Profile != "" && cmd.Flags().Changed("rights") && len(trimmed(key.Rights)) == 0 {
				return misusef("--rights is empty; leave it out for all that the profile needs")
			}
			if err := a.checkKey(&key, lasts); err != nil {
				return err
			}
			warning, err := a.bindKey(&key)
			if err != nil {
				return err
			}
			return a.withLedger(cmd.Context(), true, func(book *ledger.Ledger, t *target) error {
				secret, err := book.CreateKey(cmd.Context(), key, by)
				if err == nil {
					a.printf("%s\n", secret)
					a.warnf("Made key:%s for %s, valid until %s. The secret is not shown again.\nIt works on a server whose trail is %s\n",
						key.Name, describeStore(t), key.ExpiresAt.Format(time.RFC3339), describeTrail(t))
					a.warnf("%s", warning)
				}
				return err
			})
		},
	}
	a.storeFlags(cmd)
	set := cmd.Flags()
	set.StringVar(&key.Name, "name", "", "the key's `name` on the trail")
	a.toolFolderFlag(cmd)
	set.StringVar(&a.flags.Profile, "profile", "", "bind it to the profile of this `name`")
	set.StringSliceVar(&key.Rights, "rights", nil, "the `rights` it holds, with commas between")
	set.Var(durationFlag{&lasts}, "expires", "how long it lasts, such as 720h or 30d")
	set.BoolVar(&key.ReadOnly, "read-only", false, "withhold every tool that writes")
	set.StringSliceVar(&key.AllowTools, "allow-tool", nil, "also let it call this `tool`, which binds a route outside the catalogue; it narrows nothing, as --profile does")
	required(cmd, "name")
	cmd.MarkFlagsOneRequired("profile", "rights")
	cmd.MarkFlagsMutuallyExclusive("profile", "allow-tool")
	return cmd
}

func (a *app) checkKey(key *ledger.Key, lasts time.Duration) error {
	if lasts <= 0 {
		return misusef("--expires must be more than 0: every agent key expires")
	}
	key.ExpiresAt, key.Rights, key.AllowTools = time.Now().Add(lasts).UTC(), trimmed(key.Rights), trimmed(key.AllowTools)
	for _, name := range slices.Concat(key.Rights, key.AllowTools) {
		if !plainName.MatchString(name) {
			return misusef("%q is not a right or a tool; put commas between them", name)
		}
	}
	if slices.Contains(key.Rights, store.RightAudit) {
		return misusef("an agent key can only call tools, so it cannot hold %s", store.RightAudit)
	}
	a.warnOfUnknownRights(key.Rights)
	return nil
}

// bindKey gives the key its profile, and returns a warning if it can write with no limit.
func (a *app) bindKey(key *ledger.Key) (warning string, err error) {
	if a.flags.Profile == "" {
		writes := slices.ContainsFunc(key.Rights, func(right string) bool { return !strings.HasSuffix(right, ".read") })
		if writes && !key.ReadOnly {
			warning = "warning: this agent key has no profile, so it can write with no limit unless the server or the tool sets one; --profile bounds it\n"
		}
		return warning, nil
	}
	set, profile, err := a.loadTools()
	if err != nil {
		return "", err
	}
	key.Profile = profile.Name
	if text := powers.Warning(set, profile); text != "" && !key.ReadOnly {
		warning = "warning: " + text + "\n"
	}
	return warning + fmt.Sprintf("\"%s explain %s\" says what it can do.\n", a.Name, profile.Name), nil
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

func (a *app) keysListCommand() *cobra.Command {
	return a.listKeysCommand(agentKeys, "List the agent keys, without their secrets", a.printKeys)
}

// A keyKind is agent keys or grants, which the ledger keeps together.
type keyKind string

const (
	agentKeys keyKind = "key"
	grants    keyKind = "grant"
)

// name returns the ledger's for what a person typed, with or without the trail's prefix.
func (k keyKind) name(typed string) string {
	return ledger.NameOf(string(k) + ":" + strings.TrimPrefix(typed, string(k)+":"))
}

func (a *app) listKeysCommand(kind keyKind, short string, show func(keys []ledger.Key, paused []string, asJSON bool) error) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withLedger(cmd.Context(), false, func(book *ledger.Ledger, _ *target) error {
				keys, err := book.Keys(cmd.Context())
				if err != nil {
					return err
				}
				paused, err := book.Pauses(cmd.Context())
				if err != nil {
					return err
				}
				return show(slices.DeleteFunc(keys, func(k ledger.Key) bool { return k.Noun() != string(kind) }), paused, asJSON)
			})
		},
	}
	a.storeFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// A listedKey is one entry of "keys list --json".
type listedKey struct {
	ledger.Key
	Paused bool `json:"paused"`
}

func newListedKey(k ledger.Key, paused []string) (entry listedKey, status string) {
	entry = listedKey{k, slices.Contains(paused, ledger.Everyone) || slices.Contains(paused, k.CallerID())}
	if entry.Paused && k.Status() == "active" {
		return entry, "paused"
	}
	return entry, k.Status()
}

func (a *app) printKeys(keys []ledger.Key, paused []string, asJSON bool) error {
	everyone := slices.Contains(paused, ledger.Everyone)
	listed, rows := []listedKey{}, [][]string{}
	for _, k := range keys {
		entry, status := newListedKey(k, paused)
		listed = append(listed, entry)
		rows = append(rows, []string{k.Name, status, cmp.Or(strings.Join(k.Rights, ","), "-"), strconv.FormatBool(k.ReadOnly),
			k.ExpiresAt.Format(time.RFC3339), strings.Join(k.AllowTools, ","), k.Profile})
	}
	if everyone {
		a.warnf("All writes are paused; \"%s keys resume --all\" ends that.\n", a.Name)
	}
	if asJSON {
		return printJSON(a.Stdout, map[string][]listedKey{"keys": listed})
	}
	return printTable(a.Stdout, "NAME STATUS RIGHTS READ-ONLY EXPIRES ALLOWED-TOOLS PROFILE", rows)
}

func (a *app) revokeCommand(kind keyKind) *cobra.Command {
	cmd := &cobra.Command{
		Use: "revoke NAME", Short: "End a " + string(kind) + " at once, on every server", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			by, err := a.person()
			if err != nil {
				return err
			}
			name := kind.name(args[0])
			return a.withLedger(cmd.Context(), false, func(book *ledger.Ledger, _ *target) error {
				err := book.RevokeKey(cmd.Context(), name, by)
				if err == nil {
					a.printf("%s is revoked.\n", ledger.Key{Name: name}.CallerID())
				}
				return err
			})
		},
	}
	a.storeFlags(cmd)
	return cmd
}

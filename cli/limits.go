package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func (a *app) limitsCommand() *cobra.Command {
	return group("limits", "Adjust a profile's limits for one store", a.limitsSetCommand(), a.limitsListCommand(), a.limitsResetCommand())
}

func (a *app) limitFlags(cmd *cobra.Command, choice *admin.LimitChoice) {
	a.storeFlags(cmd)
	a.toolFolderFlag(cmd)
	cmd.Flags().StringVar(&choice.By, "by", "", "of several limits, the one with this `split`: record, caller or all")
	cmd.Flags().StringVar(&choice.Per, "per", "", "of several, the one with this `period`, such as 24h, or ever")
	cmd.Flags().StringVar(&choice.Over, "over", "", "of two that are otherwise alike, the one with this `verdict`: approve or refuse")
}

func (a *app) limitsSetCommand() *cobra.Command {
	var choice admin.LimitChoice
	var asked admin.NewLimit
	cmd := &cobra.Command{
		Use:   "set PROFILE MEASURE MAX",
		Short: "Give a limit another figure, for a time or for good",
		Long: "Give one limit of a profile another figure for this store, at once and on every server.\n" +
			"The file stays as it is. Money is in the shop's currency, for which the store is asked.",
		Example: a.examples("limits set --sandbox support refunded 1,500 --per 24h --for 48h", "limits set --sandbox merchandiser discount 30"),
		Args:    cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("for") && asked.Lasts == 0 {
				return misusef("--for must be more than 0; leave it out to adjust the limit for good")
			}
			if _, asked.Profile, err = a.loadProfile(args[0]); err != nil {
				return err
			}
			choice.Measure = measure.Name(args[1])
			if asked.Limit, err = choice.In(asked.Profile); err != nil {
				return misuseError{err}
			}
			return a.asPerson(cmd.Context(), toCreate, func(people *admin.Admin, by auth.Caller, t *target) error {
				if err := a.readFigure(cmd.Context(), t, &asked, args[2]); err != nil {
					return err
				}
				made, err := people.AdjustLimit(cmd.Context(), by, asked)
				if err == nil {
					a.printf("%s: %s.\n", made.Profile, measure.Adjustments{made}.Shown(asked.Limit, asked.Currency).DescribeBoth(asked.Currency))
					a.warnf("It holds on a server whose trail is %s\n", describeTrail(t))
				}
				return err
			})
		},
	}
	a.limitFlags(cmd, &choice)
	cmd.Flags().Var(durationFlag{&asked.Lasts}, "for", "how long it lasts, such as 48h; without it, for good")
	return cmd
}

func (a *app) readFigure(ctx context.Context, t *target, asked *admin.NewLimit, typed string) (err error) {
	if asked.Limit.Amounts != nil {
		if asked.Currency, err = a.shopCurrency(ctx, t); err != nil {
			return fmt.Errorf("the store did not say its currency, so the amount cannot be read; check --store and $%s: %w", envToken, err)
		}
	}
	if asked.Max, err = asked.Limit.Means().Unit.Read(typed, asked.Currency); err != nil {
		return misuseError{err}
	}
	return nil
}

func (a *app) shopCurrency(ctx context.Context, t *target) (money.Currency, error) {
	client, err := store.New(a.storeConfig(t))
	if err != nil {
		return "", err
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(store.WithToken(ctx, t.AdminToken), 10*time.Second)
	defer cancel()
	settings, err := client.Settings(ctx)
	return settings.Currency, err
}

func (a *app) limitsResetCommand() *cobra.Command {
	var choice admin.LimitChoice
	cmd := &cobra.Command{
		Use:     "reset PROFILE MEASURE",
		Short:   "Give a limit the figure of its file again",
		Example: a.examples("limits reset --sandbox support refunded --per 24h"),
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			choice.Measure = measure.Name(args[1])
			return a.asPerson(cmd.Context(), toAct, func(people *admin.Admin, by auth.Caller, _ *target) error {
				adjustments, err := people.Ledger.Adjustments(cmd.Context())
				if err != nil {
					return err
				}
				// The choice is among the adjustments, since the files may have lost the limit or its profile.
				adjusted := &registry.Profile{Name: args[0]}
				for _, made := range adjustments[adjusted.Name] {
					adjusted.Limits = append(adjusted.Limits, made.Limit())
				}
				if !slices.ContainsFunc(adjusted.Limits, func(l measure.Limit) bool { return choice.Matches(l.Key()) }) {
					return fmt.Errorf("no such limit of %s is adjusted; \"%s limits list\" shows those that are", visible(args[0]), a.Name)
				}
				limit, err := choice.In(adjusted)
				if err != nil {
					return misuseError{err}
				}
				if err = people.ResetLimit(cmd.Context(), by, adjusted, limit.Key()); err == nil {
					a.printf("%s: the limit on %s has the figure of its file again.\n", adjusted.Name, admin.ChoiceOf(limit.Key()))
				}
				return err
			})
		},
	}
	a.limitFlags(cmd, &choice)
	return cmd
}

// A listedLimit is one entry of "limits list --json".
type listedLimit struct {
	Profile string `json:"profile"`
	admin.LimitChoice
	// Max binds now. InFile is "" for an adjustment that binds nothing, because the files have changed.
	Max    string    `json:"max"`
	InFile string    `json:"in_file"`
	Locked bool      `json:"locked"`
	Until  time.Time `json:"until,omitzero"`
	// Afterwards is the figure from Until on.
	Afterwards string `json:"afterwards,omitempty"`
	MadeBy     string `json:"made_by,omitempty"`
}

func (a *app) limitsListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list [PROFILE]",
		Short: "List the limits, each with its figure now and in its file",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				a.flags.Profile = args[0]
			}
			set, only, err := a.loadTools()
			if err != nil {
				return err
			}
			adjustments, currency, err := a.adjustmentsInStore(cmd.Context())
			if err != nil {
				return err
			}
			listed := slices.DeleteFunc(listLimits(set, adjustments, currency), func(l listedLimit) bool { return only != nil && l.Profile != only.Name })
			if asJSON {
				return printJSON(a.Stdout, map[string][]listedLimit{"limits": listed})
			}
			var rows [][]string
			for _, l := range listed {
				rows = append(rows, []string{l.Profile, string(l.Measure), l.By, l.Per, l.Over, l.Max, cmp.Or(l.InFile, "-"), l.note()})
			}
			return printTable(a.Stdout, "PROFILE MEASURE BY PER OVER MAX IN-FILE NOTE", rows)
		},
	}
	a.storeFlags(cmd)
	a.toolFolderFlag(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (l listedLimit) note() string {
	switch {
	case l.InFile == "":
		return "adjusted by " + l.MadeBy + ", but binds nothing under these files"
	case !l.Until.IsZero():
		return "adjusted by " + l.MadeBy + " until " + l.Until.Format(time.RFC3339) + ", then " + l.Afterwards
	case l.MadeBy != "":
		return "adjusted by " + l.MadeBy
	case l.Locked:
		return "locked"
	}
	return ""
}

func listLimits(set *registry.Set, adjustments map[string]measure.Adjustments, shops money.Currency) []listedLimit {
	listed := []listedLimit{}
	binding := map[measure.Adjustment]bool{}
	for _, p := range set.Profiles() {
		currency := cmp.Or(shops, p.FirstCurrency())
		for _, inFile := range p.Limits {
			limit := adjustments[p.Name].Shown(inFile, currency)
			entry := listedLimit{Profile: p.Name, LimitChoice: admin.ChoiceOf(limit.Key()), Locked: limit.Locked}
			entry.Max, _ = limit.Figure(currency)
			entry.InFile, _ = inFile.Figure(currency)
			if limit.Overlay != nil {
				entry.Until, entry.MadeBy = limit.Overlay.Until, limit.Overlay.MadeBy
			}
			if !entry.Until.IsZero() {
				entry.Afterwards = limit.Show(limit.Overlay.Afterwards, currency)
			}
			for _, made := range adjustments[p.Name] {
				binding[made] = binding[made] || made.Binds(inFile, currency)
			}
			listed = append(listed, entry)
		}
	}
	for _, profile := range slices.Sorted(maps.Keys(adjustments)) {
		for _, made := range adjustments[profile] {
			if !binding[made] {
				figure := set.Measures().Of(made.Measure).Unit.Show(made.Max, made.Currency)
				listed = append(listed, listedLimit{Profile: profile, LimitChoice: admin.ChoiceOf(made.Key), Max: figure, Until: made.Until, MadeBy: made.MadeBy})
			}
		}
	}
	return listed
}

// adjustmentsInStore returns them by profile. If the store does not say its currency, it takes theirs, or "".
func (a *app) adjustmentsInStore(ctx context.Context) (adjustments map[string]measure.Adjustments, currency money.Currency, err error) {
	err = a.withAdmin(ctx, toRead, func(people *admin.Admin, t *target) (err error) {
		if t.AdminToken != "" {
			currency, _ = a.shopCurrency(ctx, t) // the trail can be read while the store is down
		}
		adjustments, err = people.Ledger.Adjustments(ctx)
		return err
	})
	for _, ofProfile := range adjustments {
		for _, made := range ofProfile {
			currency = cmp.Or(currency, made.Currency)
		}
	}
	return adjustments, currency, err
}

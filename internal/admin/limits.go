package admin

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A NewLimit is a figure that a person asks for.
type NewLimit struct {
	// Profile is as its file has it, and Limit is one of its own.
	Profile *registry.Profile
	Limit   measure.Limit
	// Max is in the limit's unit, and Currency is the shop's.
	Max      int64
	Currency money.Currency
	// Lasts is 0 for good.
	Lasts time.Duration
}

const maxAdjustmentLife = 366 * 24 * time.Hour

// ErrNoCurrency refuses an amount that cannot be read.
var ErrNoCurrency = httpjson.Error(http.StatusServiceUnavailable, "store_unavailable", "the store did not say its currency; try again in a minute")

// Adjustment checks what is asked for, and returns it as it would be stored now.
func (n NewLimit) Adjustment() (a measure.Adjustment, err error) {
	limit := n.Limit
	switch inFile := limit.In(n.Currency).Max; {
	case limit.Amounts != nil && n.Currency == "":
		return a, ErrNoCurrency
	case n.Max < 0 || n.Max > registry.MaxAmount:
		return a, httpjson.Refuse(http.StatusBadRequest, "a limit is from 0 to %s", limit.Show(registry.MaxAmount, n.Currency))
	case n.Lasts < 0 || n.Lasts > maxAdjustmentLife:
		return a, httpjson.Refuse(http.StatusBadRequest, "an adjustment that ends lasts at most 366 days")
	case limit.Locked && n.Max > inFile:
		return a, httpjson.Error(http.StatusForbidden, "locked",
			fmt.Sprintf("the limit on %s is locked at %s in the profile's file, so it can only be lowered", limit.Subject(), limit.Show(inFile, n.Currency)))
	}
	a = measure.Adjustment{Profile: n.Profile.Name, Key: limit.Key(), Max: n.Max, MadeAt: time.Now().UTC()}
	if limit.Amounts != nil {
		a.Currency = n.Currency
	}
	if n.Lasts > 0 {
		a.Until = a.MadeAt.Add(n.Lasts)
	}
	return a, nil
}

// AdjustLimit gives a limit another figure for this store, on every replica at once.
func (a *Admin) AdjustLimit(ctx context.Context, by auth.Caller, asked NewLimit) (measure.Adjustment, error) {
	if err := MayAdjust(by, asked.Profile, asked.Limit.Measure); err != nil {
		return measure.Adjustment{}, err
	}
	made, err := asked.Adjustment()
	if err != nil {
		return made, err
	}
	made.MadeBy = by.ID
	arguments := limitArguments(made.Profile, made.Key)
	arguments["max"], arguments["in_file"], arguments["currency"] = made.Max, asked.Limit.In(asked.Currency).Max, made.Currency
	if !made.Until.IsZero() {
		arguments["until"] = made.Until.Format(time.RFC3339)
	}
	return made, a.Trail.DB().Write(ctx, func(tx *db.Tx) error {
		ledger.Adjust(tx, made)
		_, err := audit.AddAct(tx, actorOf(by), "limits.set", arguments)
		return err
	})
}

// ResetLimit gives a limit the figure of its file again. That may raise it, so it takes the same rights.
func (a *Admin) ResetLimit(ctx context.Context, by auth.Caller, profile *registry.Profile, key measure.Key) error {
	if err := MayAdjust(by, profile, key.Measure); err != nil {
		return err
	}
	return a.Trail.DB().Write(ctx, func(tx *db.Tx) error {
		ledger.Reset(tx, profile.Name, key)
		_, err := audit.AddAct(tx, actorOf(by), "limits.reset", limitArguments(profile.Name, key))
		return err
	})
}

func limitArguments(profile string, key measure.Key) map[string]any {
	return map[string]any{"profile": profile, "measure": key.Measure, "by": key.By, "per_seconds": int64(key.Per / time.Second), "approvable": key.Approvable}
}

// MayAdjust says why a caller could not approve every call that a limit on this measure binds, or returns nil.
func MayAdjust(by auth.Caller, profile *registry.Profile, name measure.Name) error {
	return requireWriter(by, rightsBoundBy(by.Caller, profile, name), "adjusting this limit")
}

func rightsBoundBy(by service.Caller, profile *registry.Profile, name measure.Name) (rights []string) {
	for _, tool := range profile.Tools {
		if !by.AllRights && profile.Moves(tool, name) {
			rights = append(rights, tool.Rights...)
		}
	}
	slices.Sort(rights)
	return rights
}

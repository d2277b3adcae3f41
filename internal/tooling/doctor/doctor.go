// Package doctor checks a live store against what this server expects of it.
// It sends the store nothing but GETs. It also checks a running server's public URL.
package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// Config describes the server that would be started.
type Config struct {
	Store store.Config
	// Token is the bootstrap credential. Without it, checks that need one are skipped.
	Token string
	// DispatchRight and AuditRight are the stand-ins on a store without the mcp module.
	DispatchRight, AuditRight string
	Tools                     registry.Options
	ReadOnly                  bool
	Profile                   string
	// CheckTrail opens the trail, proves that it can be written, and returns its agent keys.
	CheckTrail func(context.Context) ([]auth.Key, error)
}

// A Status is how a check ended.
type Status string

// A Skipped check has proved nothing. A Warning is no failure.
const (
	OK      Status = "ok"
	Failed  Status = "failed"
	Skipped Status = "skipped"
	Warning Status = "warning"
)

// A Check is one finding. Every failure has a Fix.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// A Report holds the checks in the order they are best read.
type Report []Check

// Count returns how many checks ended this way.
func (r Report) Count(status Status) (n int) {
	for _, c := range r {
		if c.Status == status {
			n++
		}
	}
	return n
}

func passed(name, format string, args ...any) Check {
	return Check{Name: name, Status: OK, Detail: fmt.Sprintf(format, args...)}
}

func skipped(name, why string) Check { return Check{Name: name, Status: Skipped, Detail: why} }

func failed(name, detail, fix string) Check { return Check{name, Failed, detail, fix} }

type doctor struct {
	Config
	client *store.Client
	// shop is zero if the settings could not be read.
	shop registry.Shop
}

// Run makes every check. Its error means that cfg names no store.
func Run(ctx context.Context, cfg Config) (Report, error) {
	client, err := store.New(cfg.Store)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	d, signed := doctor{Config: cfg, client: client}, store.WithToken(ctx, cfg.Token)
	reachable := d.reachable(ctx)
	if reachable.Status != Failed {
		// A failure is reported by the check of the credential, or of this reply.
		settings, _ := client.Settings(signed)
		d.shop = registry.Shop(settings)
	}
	set, findings := cfg.Tools.Load(client)
	tools, bindings := d.tools(set, findings)
	if reachable.Status == Failed {
		report := Report{tools, reachable}
		for _, name := range []string{"credential", "dispatch", "stores", "routes", "replies", "feeds", "trail", "limits"} {
			report = append(report, skipped(name, "the store cannot be reached"))
		}
		return report, nil
	}
	credential, caller := d.credential(signed)
	stores := d.stores(signed, caller)
	trail, keys := d.trail(ctx, stores)
	return slices.Concat(
		Report{tools, reachable, credential, d.dispatch(signed, caller), stores},
		d.routes(ctx, bindings),
		d.replies(signed, caller, set),
		d.feeds(signed, caller, set),
		d.assumptions(signed, caller),
		Report{trail, d.limits(set, keys)},
	), nil
}

func (d doctor) trail(ctx context.Context, stores Check) (Check, []auth.Key) {
	const name = "trail"
	// A new trail is bound to the store as it is named now, rightly or not.
	if stores.Status == Failed {
		return skipped(name, "it is not settled which store the trail is for"), nil
	}
	keys, err := d.CheckTrail(ctx)
	if err != nil {
		return failed(name, err.Error(), "pass --data or --db (and PGPASSWORD) as the server has them, and let this user write there"), nil
	}
	return passed(name, "it can be written"), keys
}

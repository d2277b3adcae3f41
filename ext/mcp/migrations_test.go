package mcp_test

import (
	"bytes"
	"slices"
	"testing"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/cli"
	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

// schemaOnly is a module that has only the given migrations.
type schemaOnly []gocommerce.Migration

func (schemaOnly) Name() string                         { return "mcp" }
func (schemaOnly) Register(*gocommerce.App) error       { return nil }
func (s schemaOnly) Migrations() []gocommerce.Migration { return s }

const (
	isWithheld      = "tablename IN (SELECT table_name FROM report_withheld WHERE column_name = '')"
	hasEnginePolicy = "tablename IN (SELECT tablename FROM pg_policies WHERE policyname = 'store_scope')"
	hasOtherPolicy  = "tablename IN (SELECT tablename FROM pg_policies WHERE policyname <> 'store_scope')"
)

// tablesWhere names the module's tables that meet a condition.
// Those of a sidecar's own bookkeeping hold no store's rows.
func (in install) tablesWhere(t *testing.T, condition string) string {
	t.Helper()
	var names string
	query := `SELECT coalesce(string_agg(tablename, ' ' ORDER BY tablename), '') FROM pg_tables
		WHERE starts_with(tablename, 'mcp_') AND tablename NOT IN ('mcp_binding', 'mcp_migrations') AND ` + condition
	testkit.Check(t, in.app.DB().QueryRowContext(t.Context(), query).Scan(&names))
	return names
}

func (in install) wantTablesWithheld(t *testing.T) {
	t.Helper()
	testkit.Contains(t, in.tablesWhere(t, isWithheld), "mcp_approvals", "mcp_audit", "mcp_keys", "mcp_spend")
	testkit.Equal(t, "tables to add to storeTables in migrations.go", in.tablesWhere(t, "NOT "+isWithheld), "")
	testkit.Equal(t, "tables without the engine's policy", in.tablesWhere(t, "NOT "+hasEnginePolicy), "")
}

func TestEveryTableIsWithheldFromReports(t *testing.T) {
	startWith(t, mcp.Config{}).wantTablesWithheld(t)
}

// Each migration commits alone, so an upgrade can stop after any of them.
func TestNoMigrationOpensATableToReports(t *testing.T) {
	cfg := gocommerce.Config{DBURL: pgtest.NewDatabase(t)}
	steps := mcp.New(mcp.Config{}).Migrations()
	// The engine's own scoping opens mcp_audit, as it does under GoCommerce's module.
	const open = "tablename <> 'mcp_audit' AND " + hasEnginePolicy + " AND NOT " + isWithheld
	for i, step := range steps {
		in := start(t, cfg, schemaOnly(steps[:i+1]))
		testkit.Equal(t, "open after "+step.ID, in.tablesWhere(t, open), "")
		testkit.Check(t, in.app.Close())
	}
}

func TestMigrationsOnlyAppend(t *testing.T) {
	released := []string{
		"0001_audit",
		"0002_store_scope",
		"0003_calls",
		"0004_safe_writes",
		"0005_filters",
		"0005_filters_mcp_approvals_reports",
		"0005_filters_mcp_approvals_scope",
		"0005_filters_mcp_audit_reports",
		"0005_filters_mcp_audit_scope",
		"0005_filters_mcp_keys_reports",
		"0005_filters_mcp_keys_scope",
		"0005_filters_mcp_spend_reports",
		"0005_filters_mcp_spend_scope",
	}
	var ids []string
	for _, step := range mcp.New(mcp.Config{}).Migrations() {
		ids = append(ids, step.ID)
	}
	if len(ids) < len(released) || !slices.Equal(ids[:len(released)], released) {
		t.Errorf("got %v, which must start with %v", ids, released)
	}
}

// mcpctl keeps a ledger of its own, so it runs the server's migrations again.
func TestCommandLineOpensTheAppsDatabase(t *testing.T) {
	in := startWith(t, mcp.Config{})
	call(t, in.Client, adminRoute, "mark_order_paid", `{"order_id":2}`).OK(t)
	verify := func(flags ...string) (int, string) {
		var out bytes.Buffer
		cfg := cli.Config{Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }}
		args := append([]string{"audit", "verify", "--store", in.URL, "--db", in.app.Config().DBURL}, flags...)
		return cli.Run(t.Context(), cfg, args), out.String()
	}

	code, output := verify()
	testkit.Equal(t, "it fails without a store", code != 0, true)
	testkit.Contains(t, output, "--store-id")

	code, output = verify("--store-id", firstStore)
	testkit.Equal(t, output, code, 0)
	testkit.Contains(t, output, "ok: 1 write")
	in.wantTablesWithheld(t)
	testkit.Equal(t, "tables with a second policy", in.tablesWhere(t, hasOtherPolicy), "")
}

func TestSidecarAndAppShareADatabase(t *testing.T) {
	shop := start(t, gocommerce.Config{})
	database := shop.app.Config().DBURL
	runSidecar := func() {
		sidecar, err := server.New(t.Context(), server.Config{
			StoreURL:    shop.URL,
			StoreID:     firstStore,
			AdminToken:  adminToken,
			DatabaseURL: database,
		})
		testkit.Check(t, err)
		_, err = sidecar.Call(t.Context(), "update_variant_inventory", []byte(`{"variant_id":1,"adjust":1}`))
		testkit.Check(t, err)
		testkit.Check(t, sidecar.Close())
	}

	runSidecar()
	in := start(t, gocommerce.Config{DBURL: database}, mcp.New(mcp.Config{}))
	in.wantTablesWithheld(t)
	runSidecar()
	in.Trail(t, "").Want(t, `[{"outcome":"ok"},{"outcome":"ok"}]`)
}

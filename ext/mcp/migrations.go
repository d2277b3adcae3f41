package mcp

import (
	"fmt"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

// storeTables lists every table that holds a store's rows. For a new one, add a
// line with the migration that creates it. Never change a released line: its
// two values make ids in the engine's ledger.
var storeTables = []struct{ name, afterMigration string }{
	{"mcp_approvals", "0005_filters"},
	{"mcp_audit", "0005_filters"},
	{"mcp_keys", "0005_filters"},
	{"mcp_spend", "0005_filters"},
	{"mcp_pauses", "0007_profiles"},
	{"mcp_profiles", "0007_profiles"},
	{"mcp_usage", "0007_profiles"},
	{"mcp_changes", "0008_plans"},
	{"mcp_plans", "0008_plans"},
	{"mcp_sign_ins", "0009_grants"},
	{"mcp_tokens", "0009_grants"},
	{"mcp_people", "0010_console"},
	{"mcp_adjustments", "0014_adjustments"},
	{"mcp_notices", "0015_notices"},
	{"mcp_recipients", "0015_notices"},
	{"mcp_cancellations", "0016_cancellations"},
}

// Migrations returns the trail's schema. The first two ids are those of
// GoCommerce's own module, so a store that ran it keeps its table.
func (*Module) Migrations() []gocommerce.Migration {
	var steps []gocommerce.Migration
	for _, m := range server.Migrations() {
		steps = append(steps, forEngine(m))
		for _, table := range storeTables {
			if table.afterMigration != m.ID {
				continue
			}
			// In this order: SQL reports can read any table with the engine's policy name.
			id := m.ID + "_" + table.name
			steps = append(steps, gocommerce.WithholdFromReports(id+"_reports", table.name))
			steps = append(steps, renamePolicy(id+"_scope", table.name))
		}
	}
	return steps
}

func forEngine(m server.Migration) gocommerce.Migration {
	if m.ID == "0002_store_scope" {
		// Only the engine knows all that scoping a table takes.
		return gocommerce.ScopeMigration(m.ID, "mcp_audit")
	}
	return gocommerce.Migration{ID: m.ID, SQL: m.SQL}
}

// renamePolicy gives a table's policy the name by which the engine finds store
// tables. A table that the engine scoped itself has that name already.
func renamePolicy(id, table string) gocommerce.Migration {
	const rename = `DO $$ BEGIN
		IF NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = '%[1]s'::regclass AND polname = 'store_scope') THEN
			ALTER POLICY mcp_store_scope ON %[1]s RENAME TO store_scope;
		END IF;
	END $$`
	return gocommerce.Migration{ID: id, SQL: fmt.Sprintf(rename, table)}
}

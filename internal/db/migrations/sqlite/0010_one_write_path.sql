-- records names those that a row is about, and parts has the values behind its summary.
-- Both are in the hash from form 3 on. customer is outside it.
ALTER TABLE mcp_audit ADD COLUMN records TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN parts TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN customer TEXT NOT NULL DEFAULT '';

-- Budgets are now counted in mcp_usage. The ledger moves each store's rows of mcp_spend there.

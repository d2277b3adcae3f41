-- records names those that a row is about, and parts has the values behind its summary.
-- Both are in the hash from form 3 on. customer is outside it.
ALTER TABLE mcp_audit
    ADD COLUMN IF NOT EXISTS records text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS parts text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS customer text NOT NULL DEFAULT '';

-- Budgets are now counted in mcp_usage. The ledger moves each store's rows of mcp_spend there.

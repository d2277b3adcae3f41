-- records names those that a row is about, and parts has the values behind its summary.
-- Both are in the hash from form 3 on. customer is outside it.
ALTER TABLE mcp_audit ADD COLUMN records TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN parts TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN customer TEXT NOT NULL DEFAULT '';

-- Budgets are now counted in mcp_usage. The ledger moves each store's rows of mcp_spend there.

-- These three are outside the hash. clues lets the server settle a write in doubt, and is emptied once it has tried.
-- evidence says what it found. delivered marks a kept answer that its agent has had.
ALTER TABLE mcp_audit ADD COLUMN clues TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN evidence TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN delivered INTEGER NOT NULL DEFAULT 0;

-- A price is measured from where it stood before the changes of any profile.
DROP INDEX mcp_usage_price_idx;
CREATE INDEX mcp_usage_price_idx ON mcp_usage (store_id, price_group, used_at) WHERE price_group <> '';

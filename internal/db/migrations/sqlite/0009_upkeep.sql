-- Rows that count against one limit are folded together as they age, so that a sum stays short.
-- folded is 1 for such a sum. In mcp_usage it is -1 for a row whose amount is in one,
-- and which is kept only for what it says of its record.
ALTER TABLE mcp_spend ADD COLUMN folded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE mcp_usage ADD COLUMN folded INTEGER NOT NULL DEFAULT 0;
DROP INDEX IF EXISTS mcp_spend_idx;
CREATE INDEX mcp_spend_sum_idx ON mcp_spend (store_id, budget, bucket, spent_at, amount, folded);
DROP INDEX IF EXISTS mcp_usage_time_idx;
CREATE INDEX mcp_usage_sum_idx ON mcp_usage (store_id, profile, measure, used_at, caller, amount, seq, folded) WHERE folded >= 0;

-- The stored answers that can be replaced by their hash.
CREATE INDEX mcp_audit_answer_idx ON mcp_audit (store_id, called_at) WHERE answer <> '' AND form >= 2 AND substr(answer, 1, 7) <> 'sha256:';

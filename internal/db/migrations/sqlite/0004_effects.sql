-- form says what a row's hash covers. Rows of form 1 have none of these columns.
ALTER TABLE mcp_audit ADD COLUMN form INTEGER NOT NULL DEFAULT 1;
ALTER TABLE mcp_audit ADD COLUMN summary TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN record TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN profile TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN parent_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE mcp_audit ADD COLUMN undoes INTEGER NOT NULL DEFAULT 0;

-- An answer that its client never got. It is outside the hash, and soon removed.
ALTER TABLE mcp_audit ADD COLUMN undelivered TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN undelivered_until INTEGER;
CREATE INDEX mcp_audit_undelivered_idx ON mcp_audit (store_id, caller) WHERE undelivered <> '';

-- Locks are now found through the rows that are still open.
DROP INDEX mcp_audit_subject_idx;

ALTER TABLE mcp_approvals ADD COLUMN form INTEGER NOT NULL DEFAULT 1;
ALTER TABLE mcp_approvals ADD COLUMN tool_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_approvals ADD COLUMN effect_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_approvals ADD COLUMN records_hash TEXT NOT NULL DEFAULT '';
CREATE INDEX mcp_approvals_denied_idx ON mcp_approvals (store_id, effect_hash) WHERE status = 'denied';

-- Buckets of form 1 are as the agent spelt them.
ALTER TABLE mcp_spend ADD COLUMN form INTEGER NOT NULL DEFAULT 1;
CREATE INDEX mcp_spend_form_idx ON mcp_spend (store_id, budget, bucket) WHERE form = 1;

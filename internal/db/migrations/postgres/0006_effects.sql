-- form says what a row's hash covers. Rows of form 1 have none of the next five columns.
-- An answer that its client never got is outside the hash, and soon removed.
ALTER TABLE mcp_audit
    ADD COLUMN IF NOT EXISTS form integer NOT NULL DEFAULT 1,
    ADD COLUMN IF NOT EXISTS summary text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS record text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS profile text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS parent_id bigint NOT NULL DEFAULT 0,
    ADD COLUMN IF NOT EXISTS undoes bigint NOT NULL DEFAULT 0,
    ADD COLUMN IF NOT EXISTS undelivered text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS undelivered_until timestamptz;
CREATE INDEX IF NOT EXISTS mcp_audit_undelivered_idx ON mcp_audit (store_id, caller) WHERE undelivered <> '';

-- Locks are now found through the rows that are still open.
DROP INDEX IF EXISTS mcp_audit_subject_idx;

ALTER TABLE mcp_approvals
    ADD COLUMN IF NOT EXISTS form integer NOT NULL DEFAULT 1,
    ADD COLUMN IF NOT EXISTS tool_hash text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS effect_hash text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS records_hash text NOT NULL DEFAULT '';
CREATE INDEX IF NOT EXISTS mcp_approvals_denied_idx ON mcp_approvals (store_id, effect_hash) WHERE status = 'denied';

-- Buckets of form 1 are as the agent spelt them.
ALTER TABLE mcp_spend ADD COLUMN IF NOT EXISTS form integer NOT NULL DEFAULT 1;
CREATE INDEX IF NOT EXISTS mcp_spend_form_idx ON mcp_spend (store_id, budget, bucket) WHERE form = 1;

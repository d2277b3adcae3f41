-- Every column has a default, so GoCommerce's own module can still write here.
ALTER TABLE mcp_audit
    ADD COLUMN IF NOT EXISTS kind text NOT NULL DEFAULT 'write',
    ADD COLUMN IF NOT EXISTS caller text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS transport text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS client text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS reason text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS duration_ms bigint NOT NULL DEFAULT 0,
    ADD COLUMN IF NOT EXISTS deadline timestamptz;

CREATE INDEX IF NOT EXISTS mcp_audit_writes_idx ON mcp_audit (store_id, id) WHERE kind = 'write';
CREATE INDEX IF NOT EXISTS mcp_audit_time_idx ON mcp_audit (store_id, kind, called_at, id);
CREATE INDEX IF NOT EXISTS mcp_audit_tool_idx ON mcp_audit (store_id, kind, tool, called_at, id);
CREATE INDEX IF NOT EXISTS mcp_audit_outcome_idx ON mcp_audit (store_id, kind, outcome, called_at, id);
CREATE INDEX IF NOT EXISTS mcp_audit_caller_idx ON mcp_audit (store_id, kind, caller, called_at, id);

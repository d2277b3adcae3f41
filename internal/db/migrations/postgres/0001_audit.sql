-- The columns of GoCommerce's own trail, so that its table is adopted as it is.
-- Every migration here can run twice: an app's ledger and ours may both apply it.
CREATE TABLE IF NOT EXISTS mcp_audit (
    id bigserial PRIMARY KEY,
    tool text NOT NULL,
    arguments jsonb NOT NULL DEFAULT '{}',
    outcome text NOT NULL,
    detail text,
    called_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX IF NOT EXISTS mcp_audit_called_idx ON mcp_audit (called_at DESC);

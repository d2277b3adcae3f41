ALTER TABLE mcp_audit ADD COLUMN approval_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE mcp_audit ADD COLUMN approved_by TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN resolved_by TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN idempotency_key TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN call_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN request_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN subject TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN answer TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_audit ADD COLUMN chain_seq INTEGER NOT NULL DEFAULT 0;
ALTER TABLE mcp_audit ADD COLUMN chain_prev INTEGER NOT NULL DEFAULT 0;
ALTER TABLE mcp_audit ADD COLUMN chain_hash TEXT NOT NULL DEFAULT '';

CREATE INDEX mcp_audit_chain_idx ON mcp_audit (store_id, chain_seq, id) WHERE kind = 'write';
CREATE INDEX mcp_audit_key_idx ON mcp_audit (store_id, caller, idempotency_key) WHERE idempotency_key <> '';
CREATE INDEX mcp_audit_subject_idx ON mcp_audit (store_id, subject) WHERE subject <> '';

CREATE TABLE mcp_spend (
    audit_id INTEGER NOT NULL,
    store_id TEXT NOT NULL,
    budget   TEXT NOT NULL,
    bucket   TEXT NOT NULL,
    amount   INTEGER NOT NULL,
    spent_at INTEGER NOT NULL,
    PRIMARY KEY (audit_id, budget)
);
CREATE INDEX mcp_spend_idx ON mcp_spend (store_id, budget, bucket, spent_at, amount);

-- id is that of the row which first held the call.
CREATE TABLE mcp_approvals (
    id           INTEGER PRIMARY KEY,
    store_id     TEXT NOT NULL,
    binding      TEXT NOT NULL,
    status       TEXT NOT NULL,
    tool         TEXT NOT NULL,
    caller       TEXT NOT NULL,
    details      TEXT NOT NULL,
    requested_at INTEGER NOT NULL,
    expires_at   INTEGER NOT NULL,
    decided_by   TEXT NOT NULL DEFAULT '',
    note         TEXT NOT NULL DEFAULT ''
);
CREATE INDEX mcp_approvals_binding_idx ON mcp_approvals (store_id, binding);
CREATE INDEX mcp_approvals_status_idx ON mcp_approvals (store_id, status, expires_at);

CREATE TABLE mcp_keys (
    store_id    TEXT NOT NULL,
    name        TEXT NOT NULL,
    audit_id    INTEGER NOT NULL,
    hash        TEXT NOT NULL UNIQUE,
    rights      TEXT NOT NULL,
    allow_tools TEXT NOT NULL,
    read_only   INTEGER NOT NULL,
    created_by  TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL,
    revoked_at  INTEGER,
    PRIMARY KEY (store_id, name)
);

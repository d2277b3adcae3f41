ALTER TABLE mcp_audit
    ADD COLUMN IF NOT EXISTS approval_id bigint NOT NULL DEFAULT 0,
    ADD COLUMN IF NOT EXISTS approved_by text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS resolved_by text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS idempotency_key text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS call_hash text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS request_hash text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS subject text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS answer text NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS chain_seq bigint NOT NULL DEFAULT 0,
    ADD COLUMN IF NOT EXISTS chain_prev bigint NOT NULL DEFAULT 0,
    ADD COLUMN IF NOT EXISTS chain_hash text NOT NULL DEFAULT '';

CREATE INDEX IF NOT EXISTS mcp_audit_chain_idx ON mcp_audit (store_id, chain_seq, id) WHERE kind = 'write';
CREATE INDEX IF NOT EXISTS mcp_audit_key_idx ON mcp_audit (store_id, caller, idempotency_key) WHERE idempotency_key <> '';
CREATE INDEX IF NOT EXISTS mcp_audit_subject_idx ON mcp_audit (store_id, subject) WHERE subject <> '';

-- Each table hangs on a row of the trail, so it goes when the engine deletes a store.
CREATE TABLE IF NOT EXISTS mcp_spend (
    audit_id bigint NOT NULL REFERENCES mcp_audit (id) ON DELETE CASCADE,
    store_id text NOT NULL,
    budget text NOT NULL,
    bucket text NOT NULL,
    amount bigint NOT NULL,
    spent_at timestamptz NOT NULL,
    PRIMARY KEY (audit_id, budget)
);
CREATE INDEX IF NOT EXISTS mcp_spend_idx ON mcp_spend (store_id, budget, bucket, spent_at, amount);

-- id is that of the row which first held the call.
CREATE TABLE IF NOT EXISTS mcp_approvals (
    id bigint PRIMARY KEY REFERENCES mcp_audit (id) ON DELETE CASCADE,
    store_id text NOT NULL,
    binding text NOT NULL,
    status text NOT NULL,
    tool text NOT NULL,
    caller text NOT NULL,
    details text NOT NULL,
    requested_at timestamptz NOT NULL,
    expires_at timestamptz NOT NULL,
    decided_by text NOT NULL DEFAULT '',
    note text NOT NULL DEFAULT ''
);
CREATE INDEX IF NOT EXISTS mcp_approvals_binding_idx ON mcp_approvals (store_id, binding);
CREATE INDEX IF NOT EXISTS mcp_approvals_status_idx ON mcp_approvals (store_id, status, expires_at);

CREATE TABLE IF NOT EXISTS mcp_keys (
    store_id text NOT NULL,
    name text NOT NULL,
    audit_id bigint NOT NULL REFERENCES mcp_audit (id) ON DELETE CASCADE,
    hash text NOT NULL UNIQUE,
    rights text NOT NULL,
    allow_tools text NOT NULL,
    read_only boolean NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL,
    expires_at timestamptz NOT NULL,
    revoked_at timestamptz,
    PRIMARY KEY (store_id, name)
);

DO $$ DECLARE t text; BEGIN
    FOREACH t IN ARRAY ARRAY['mcp_spend', 'mcp_approvals', 'mcp_keys'] LOOP
        EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', t);
        IF NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = t::regclass) THEN
            EXECUTE format('CREATE POLICY mcp_store_scope ON %I USING (store_id = current_setting(%L, true))', t, 'gocommerce.store_id');
        END IF;
    END LOOP;
END $$;

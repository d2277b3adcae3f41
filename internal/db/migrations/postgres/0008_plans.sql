-- A plan of several effects, kept so that it can be carried on. id is the row of its first call.
CREATE TABLE IF NOT EXISTS mcp_plans (
    id              bigint PRIMARY KEY REFERENCES mcp_audit (id) ON DELETE CASCADE,
    store_id        text NOT NULL,
    caller          text NOT NULL,
    idempotency_key text NOT NULL,
    call_hash       text NOT NULL,
    tool_hash       text NOT NULL,
    content         text NOT NULL,
    finished        boolean NOT NULL,
    approval_id     bigint NOT NULL,
    -- Only the call with this row may start effects.
    run_id          bigint NOT NULL,
    active_at       timestamptz NOT NULL,
    expires_at      timestamptz NOT NULL
);
CREATE INDEX IF NOT EXISTS mcp_plans_key_idx ON mcp_plans (store_id, caller, idempotency_key);
CREATE INDEX IF NOT EXISTS mcp_plans_live_idx ON mcp_plans (store_id, expires_at) WHERE content <> '';

-- What is kept beside a write's row, outside its hash: how to take it back, and its place in a plan.
CREATE TABLE IF NOT EXISTS mcp_changes (
    audit_id  bigint PRIMARY KEY REFERENCES mcp_audit (id) ON DELETE CASCADE,
    store_id  text NOT NULL,
    plan_id   bigint NOT NULL,
    seq       bigint NOT NULL,
    step      bigint NOT NULL,
    reply     text NOT NULL,
    reversal  text NOT NULL,
    undone_by bigint NOT NULL,
    made_at   timestamptz NOT NULL
);
CREATE INDEX IF NOT EXISTS mcp_changes_plan_idx ON mcp_changes (store_id, plan_id, seq) WHERE plan_id > 0;
CREATE INDEX IF NOT EXISTS mcp_changes_time_idx ON mcp_changes (store_id, made_at);

CREATE INDEX IF NOT EXISTS mcp_audit_parent_idx ON mcp_audit (store_id, parent_id) WHERE parent_id > 0;
CREATE INDEX IF NOT EXISTS mcp_usage_reserved_idx ON mcp_usage (store_id, audit_id) WHERE seq > 0;

-- Every effect of a held plan, for whoever asks, and their hashes, which a denial holds for.
ALTER TABLE mcp_approvals ADD COLUMN IF NOT EXISTS effects text NOT NULL DEFAULT '';
ALTER TABLE mcp_approvals ADD COLUMN IF NOT EXISTS effect_hashes text NOT NULL DEFAULT '';

DO $$ DECLARE t text; BEGIN
    FOREACH t IN ARRAY ARRAY['mcp_plans', 'mcp_changes'] LOOP
        EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', t);
        IF NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = t::regclass) THEN
            EXECUTE format('CREATE POLICY mcp_store_scope ON %I USING (store_id = current_setting(%L, true))', t, 'gocommerce.store_id');
        END IF;
    END LOOP;
END $$;

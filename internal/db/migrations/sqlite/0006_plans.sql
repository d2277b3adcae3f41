-- A plan of several effects, kept so that it can be carried on. id is the row of its first call.
CREATE TABLE mcp_plans (
    id              INTEGER PRIMARY KEY,
    store_id        TEXT NOT NULL,
    caller          TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    call_hash       TEXT NOT NULL,
    tool_hash       TEXT NOT NULL,
    content         TEXT NOT NULL,
    finished        INTEGER NOT NULL,
    approval_id     INTEGER NOT NULL,
    -- Only the call with this row may start effects.
    run_id          INTEGER NOT NULL,
    active_at       INTEGER NOT NULL,
    expires_at      INTEGER NOT NULL
);
CREATE INDEX mcp_plans_key_idx ON mcp_plans (store_id, caller, idempotency_key);
CREATE INDEX mcp_plans_live_idx ON mcp_plans (store_id, expires_at) WHERE content <> '';

-- What is kept beside a write's row, outside its hash: how to take it back, and its place in a plan.
CREATE TABLE mcp_changes (
    audit_id  INTEGER PRIMARY KEY,
    store_id  TEXT NOT NULL,
    plan_id   INTEGER NOT NULL,
    seq       INTEGER NOT NULL,
    step      INTEGER NOT NULL,
    reply     TEXT NOT NULL,
    reversal  TEXT NOT NULL,
    undone_by INTEGER NOT NULL,
    made_at   INTEGER NOT NULL
);
CREATE INDEX mcp_changes_plan_idx ON mcp_changes (store_id, plan_id, seq) WHERE plan_id > 0;
CREATE INDEX mcp_changes_time_idx ON mcp_changes (store_id, made_at);

CREATE INDEX mcp_audit_parent_idx ON mcp_audit (store_id, parent_id) WHERE parent_id > 0;
CREATE INDEX mcp_usage_reserved_idx ON mcp_usage (store_id, audit_id) WHERE seq > 0;

-- Every effect of a held plan, for whoever asks, and their hashes, which a denial holds for.
ALTER TABLE mcp_approvals ADD COLUMN effects TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_approvals ADD COLUMN effect_hashes TEXT NOT NULL DEFAULT '';

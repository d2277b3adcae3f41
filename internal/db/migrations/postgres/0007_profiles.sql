ALTER TABLE mcp_keys ADD COLUMN IF NOT EXISTS profile text NOT NULL DEFAULT '';

-- Names the mask that the row's summary and answer were made under. It is outside the hash.
ALTER TABLE mcp_audit ADD COLUMN IF NOT EXISTS mask text NOT NULL DEFAULT '';

-- What each write of a profile came to in each measure, whether or not a limit names it.
CREATE TABLE IF NOT EXISTS mcp_usage (
    audit_id    bigint NOT NULL REFERENCES mcp_audit (id) ON DELETE CASCADE,
    store_id    text NOT NULL,
    profile     text NOT NULL,
    caller      text NOT NULL,
    measure     text NOT NULL,
    record      text NOT NULL,
    amount      bigint NOT NULL,
    price_from  bigint NOT NULL,
    price_to    bigint NOT NULL,
    price_group text NOT NULL,
    price_new   boolean NOT NULL,
    used_at     timestamptz NOT NULL,
    -- Above 0, the use is reserved under a plan's row for the effect in that place.
    seq         bigint NOT NULL,
    PRIMARY KEY (audit_id, seq, measure)
);
CREATE INDEX IF NOT EXISTS mcp_usage_time_idx ON mcp_usage (store_id, profile, measure, used_at, caller, amount);
CREATE INDEX IF NOT EXISTS mcp_usage_record_idx ON mcp_usage (store_id, profile, measure, record, used_at);
CREATE INDEX IF NOT EXISTS mcp_usage_price_idx ON mcp_usage (store_id, profile, price_group, used_at) WHERE price_group <> '';

-- The caller * stands for every caller.
CREATE TABLE IF NOT EXISTS mcp_pauses (
    store_id text NOT NULL,
    caller   text NOT NULL,
    audit_id bigint NOT NULL REFERENCES mcp_audit (id) ON DELETE CASCADE,
    PRIMARY KEY (store_id, caller)
);

-- Each profile's powers as they were last served, to tell what it has gained.
CREATE TABLE IF NOT EXISTS mcp_profiles (
    store_id text NOT NULL,
    name     text NOT NULL,
    powers   text NOT NULL,
    PRIMARY KEY (store_id, name)
);

DO $$ DECLARE t text; BEGIN
    FOREACH t IN ARRAY ARRAY['mcp_usage', 'mcp_pauses', 'mcp_profiles'] LOOP
        EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', t);
        IF NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = t::regclass) THEN
            EXECUTE format('CREATE POLICY mcp_store_scope ON %I USING (store_id = current_setting(%L, true))', t, 'gocommerce.store_id');
        END IF;
    END LOOP;
END $$;

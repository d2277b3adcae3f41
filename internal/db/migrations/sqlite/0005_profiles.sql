ALTER TABLE mcp_keys ADD COLUMN profile TEXT NOT NULL DEFAULT '';

-- Names the mask that the row's summary and answer were made under. It is outside the hash.
ALTER TABLE mcp_audit ADD COLUMN mask TEXT NOT NULL DEFAULT '';

-- What each write of a profile came to in each measure, whether or not a limit names it.
CREATE TABLE mcp_usage (
    audit_id    INTEGER NOT NULL,
    store_id    TEXT NOT NULL,
    profile     TEXT NOT NULL,
    caller      TEXT NOT NULL,
    measure     TEXT NOT NULL,
    record      TEXT NOT NULL,
    amount      INTEGER NOT NULL,
    price_from  INTEGER NOT NULL,
    price_to    INTEGER NOT NULL,
    price_group TEXT NOT NULL,
    price_new   INTEGER NOT NULL,
    used_at     INTEGER NOT NULL,
    -- Above 0, the use is reserved under a plan's row for the effect in that place.
    seq         INTEGER NOT NULL,
    PRIMARY KEY (audit_id, seq, measure)
);
CREATE INDEX mcp_usage_time_idx ON mcp_usage (store_id, profile, measure, used_at, caller, amount);
CREATE INDEX mcp_usage_record_idx ON mcp_usage (store_id, profile, measure, record, used_at);
CREATE INDEX mcp_usage_price_idx ON mcp_usage (store_id, profile, price_group, used_at) WHERE price_group <> '';

-- The caller * stands for every caller.
CREATE TABLE mcp_pauses (
    store_id TEXT NOT NULL,
    caller   TEXT NOT NULL,
    audit_id INTEGER NOT NULL,
    PRIMARY KEY (store_id, caller)
);

-- Each profile's powers as they were last served, to tell what it has gained.
CREATE TABLE mcp_profiles (
    store_id TEXT NOT NULL,
    name     TEXT NOT NULL,
    powers   TEXT NOT NULL,
    PRIMARY KEY (store_id, name)
);

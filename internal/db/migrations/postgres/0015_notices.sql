-- The outbox. Writes of one store do not overlap, so its ids rise in the order of their commits.
CREATE TABLE IF NOT EXISTS mcp_notices (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    store_id text NOT NULL,
    cause    text NOT NULL,
    event    text NOT NULL,
    made_at  timestamptz NOT NULL,
    content  text NOT NULL,
    UNIQUE (store_id, cause)
);
CREATE INDEX IF NOT EXISTS mcp_notices_order_idx ON mcp_notices (store_id, id);
CREATE INDEX IF NOT EXISTS mcp_notices_time_idx ON mcp_notices (store_id, made_at);

-- A webhook or a person, and how far through the outbox they have been told.
CREATE TABLE IF NOT EXISTS mcp_recipients (
    store_id   text NOT NULL,
    name       text NOT NULL,
    told       bigint NOT NULL,
    -- A person's choice, with their rights as they were at seen_at.
    choice     text NOT NULL DEFAULT '{}',
    seen_at    timestamptz,
    -- Nobody sends before busy_until, but for the holder of the lease.
    lease      text NOT NULL DEFAULT '',
    busy_until timestamptz,
    failures   bigint NOT NULL DEFAULT 0,
    problem    text NOT NULL DEFAULT '',
    tried_at   timestamptz,
    PRIMARY KEY (store_id, name)
);

ALTER TABLE mcp_notices ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = 'mcp_notices'::regclass) THEN
        CREATE POLICY mcp_store_scope ON mcp_notices USING (store_id = current_setting('gocommerce.store_id', true));
    END IF;
END $$;

ALTER TABLE mcp_recipients ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = 'mcp_recipients'::regclass) THEN
        CREATE POLICY mcp_store_scope ON mcp_recipients USING (store_id = current_setting('gocommerce.store_id', true));
    END IF;
END $$;

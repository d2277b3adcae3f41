-- The outbox. Writes of one store do not overlap, so its ids rise in the order of their commits.
CREATE TABLE mcp_notices (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    store_id TEXT NOT NULL,
    cause    TEXT NOT NULL,
    event    TEXT NOT NULL,
    made_at  INTEGER NOT NULL,
    content  TEXT NOT NULL,
    UNIQUE (store_id, cause)
);
CREATE INDEX mcp_notices_order_idx ON mcp_notices (store_id, id);
CREATE INDEX mcp_notices_time_idx ON mcp_notices (store_id, made_at);

-- A webhook or a person, and how far through the outbox they have been told.
CREATE TABLE mcp_recipients (
    store_id   TEXT NOT NULL,
    name       TEXT NOT NULL,
    told       INTEGER NOT NULL,
    -- A person's choice, with their rights as they were at seen_at.
    choice     TEXT NOT NULL DEFAULT '{}',
    seen_at    INTEGER,
    -- Nobody sends before busy_until, but for the holder of the lease.
    lease      TEXT NOT NULL DEFAULT '',
    busy_until INTEGER,
    failures   INTEGER NOT NULL DEFAULT 0,
    problem    TEXT NOT NULL DEFAULT '',
    tried_at   INTEGER,
    PRIMARY KEY (store_id, name)
);

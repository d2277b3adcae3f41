-- Times are microseconds since 1970. AUTOINCREMENT keeps ids from being reused.
CREATE TABLE mcp_audit (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    tool        TEXT NOT NULL,
    arguments   TEXT NOT NULL DEFAULT '{}',
    outcome     TEXT NOT NULL,
    detail      TEXT,
    called_at   INTEGER NOT NULL,
    store_id    TEXT NOT NULL,
    kind        TEXT NOT NULL DEFAULT 'write',
    caller      TEXT NOT NULL DEFAULT '',
    transport   TEXT NOT NULL DEFAULT '',
    client      TEXT NOT NULL DEFAULT '',
    reason      TEXT NOT NULL DEFAULT '',
    duration_ms INTEGER NOT NULL DEFAULT 0,
    deadline    INTEGER
);

CREATE INDEX mcp_audit_writes_idx ON mcp_audit (store_id, id) WHERE kind = 'write';
CREATE INDEX mcp_audit_time_idx ON mcp_audit (store_id, kind, called_at);
CREATE INDEX mcp_audit_tool_idx ON mcp_audit (store_id, kind, tool, called_at);
CREATE INDEX mcp_audit_outcome_idx ON mcp_audit (store_id, kind, outcome, called_at);
CREATE INDEX mcp_audit_caller_idx ON mcp_audit (store_id, kind, caller, called_at);

-- scope is the store_id that the store's rows carry; it outlives a rebind.
CREATE TABLE mcp_binding (
    scope    TEXT PRIMARY KEY,
    url      TEXT NOT NULL,
    store_id TEXT NOT NULL
);

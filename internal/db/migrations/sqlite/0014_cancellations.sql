-- A client's word to stop a request, which another process may be running. It is kept for minutes.
CREATE TABLE mcp_cancellations (
    store_id TEXT NOT NULL,
    caller   TEXT NOT NULL,
    -- request is a hash of the request's id.
    request  TEXT NOT NULL,
    made_at  INTEGER NOT NULL,
    PRIMARY KEY (store_id, caller, request)
);

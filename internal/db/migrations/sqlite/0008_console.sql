-- What the console calls the people whom the trail knows only by id.
CREATE TABLE mcp_people (
    store_id TEXT NOT NULL,
    caller   TEXT NOT NULL,
    email    TEXT NOT NULL,
    PRIMARY KEY (store_id, caller)
);

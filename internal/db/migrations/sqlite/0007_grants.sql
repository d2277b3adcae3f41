-- A grant is a row of mcp_keys whose name starts with "grant:". These say which app holds it.
ALTER TABLE mcp_keys ADD COLUMN client_id TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_keys ADD COLUMN client_name TEXT NOT NULL DEFAULT '';

-- The codes and tokens of grants, by their hash. sealed is the person's credential
-- of the store, under a key that only the token itself gives.
CREATE TABLE mcp_tokens (
    store_id   TEXT NOT NULL,
    hash       TEXT NOT NULL,
    kind       TEXT NOT NULL,
    grant_name TEXT NOT NULL,
    issuer     TEXT NOT NULL,
    sealed     TEXT NOT NULL,
    consent    TEXT NOT NULL,
    uses       INTEGER NOT NULL,
    used_at    INTEGER,
    expires_at INTEGER NOT NULL,
    PRIMARY KEY (store_id, hash)
);
CREATE INDEX mcp_tokens_grant_idx ON mcp_tokens (store_id, grant_name);
CREATE INDEX mcp_tokens_expiry_idx ON mcp_tokens (store_id, expires_at);

-- Sign-ins that have failed, or have not ended yet. identity and address are hashes.
CREATE TABLE mcp_sign_ins (
    store_id TEXT NOT NULL,
    attempt  TEXT NOT NULL,
    identity TEXT NOT NULL,
    address  TEXT NOT NULL,
    tried_at INTEGER NOT NULL,
    PRIMARY KEY (store_id, attempt)
);

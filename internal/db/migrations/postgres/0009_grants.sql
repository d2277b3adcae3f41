-- A grant is a row of mcp_keys whose name starts with "grant:". These say which app holds it.
ALTER TABLE mcp_keys ADD COLUMN IF NOT EXISTS client_id text NOT NULL DEFAULT '';
ALTER TABLE mcp_keys ADD COLUMN IF NOT EXISTS client_name text NOT NULL DEFAULT '';

-- The codes and tokens of grants, by their hash. sealed is the person's credential
-- of the store, under a key that only the token itself gives.
CREATE TABLE IF NOT EXISTS mcp_tokens (
    store_id   text NOT NULL,
    hash       text NOT NULL,
    kind       text NOT NULL,
    grant_name text NOT NULL,
    issuer     text NOT NULL,
    sealed     text NOT NULL,
    consent    text NOT NULL,
    uses       bigint NOT NULL,
    used_at    timestamptz,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (store_id, hash)
);
CREATE INDEX IF NOT EXISTS mcp_tokens_grant_idx ON mcp_tokens (store_id, grant_name);
CREATE INDEX IF NOT EXISTS mcp_tokens_expiry_idx ON mcp_tokens (store_id, expires_at);

-- Sign-ins that have failed, or have not ended yet. identity and address are hashes.
CREATE TABLE IF NOT EXISTS mcp_sign_ins (
    store_id text NOT NULL,
    attempt  text NOT NULL,
    identity text NOT NULL,
    address  text NOT NULL,
    tried_at timestamptz NOT NULL,
    PRIMARY KEY (store_id, attempt)
);

DO $$ DECLARE t text; BEGIN
    FOREACH t IN ARRAY ARRAY['mcp_tokens', 'mcp_sign_ins'] LOOP
        EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', t);
        IF NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = t::regclass) THEN
            EXECUTE format('CREATE POLICY mcp_store_scope ON %I USING (store_id = current_setting(%L, true))', t, 'gocommerce.store_id');
        END IF;
    END LOOP;
END $$;

-- A client's word to stop a request, which another replica may be running. It is kept for minutes.
CREATE TABLE IF NOT EXISTS mcp_cancellations (
    store_id text NOT NULL,
    caller   text NOT NULL,
    -- request is a hash of the request's id.
    request  text NOT NULL,
    made_at  timestamptz NOT NULL,
    PRIMARY KEY (store_id, caller, request)
);

ALTER TABLE mcp_cancellations ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = 'mcp_cancellations'::regclass) THEN
        CREATE POLICY mcp_store_scope ON mcp_cancellations USING (store_id = current_setting('gocommerce.store_id', true));
    END IF;
END $$;

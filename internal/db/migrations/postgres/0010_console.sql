-- What the console calls the people whom the trail knows only by id.
CREATE TABLE IF NOT EXISTS mcp_people (
    store_id text NOT NULL,
    caller   text NOT NULL,
    email    text NOT NULL,
    PRIMARY KEY (store_id, caller)
);

ALTER TABLE mcp_people ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = 'mcp_people'::regclass) THEN
        CREATE POLICY mcp_store_scope ON mcp_people USING (store_id = current_setting('gocommerce.store_id', true));
    END IF;
END $$;

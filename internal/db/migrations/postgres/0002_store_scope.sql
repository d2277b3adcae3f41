-- Inside an app, the engine's own scoping takes the place of this step.
-- Rows from before stores existed go to the store that is migrating.
ALTER TABLE mcp_audit ADD COLUMN IF NOT EXISTS store_id text NOT NULL
    DEFAULT NULLIF(current_setting('gocommerce.store_id', true), '');
ALTER TABLE mcp_audit ENABLE ROW LEVEL SECURITY;
ALTER TABLE mcp_audit FORCE ROW LEVEL SECURITY;
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = 'mcp_audit'::regclass) THEN
        CREATE POLICY mcp_store_scope ON mcp_audit USING (store_id = current_setting('gocommerce.store_id', true));
    END IF;
END $$;

-- A person's figure for one limit of a profile. One that ends lies over one that does not.
CREATE TABLE IF NOT EXISTS mcp_adjustments (
    store_id   text NOT NULL,
    profile    text NOT NULL,
    measure    text NOT NULL,
    split      text NOT NULL,
    -- per is in seconds.
    per        bigint NOT NULL,
    approvable boolean NOT NULL,
    ends       boolean NOT NULL,
    figure     bigint NOT NULL,
    currency   text NOT NULL,
    until      timestamptz,
    made_by    text NOT NULL,
    made_at    timestamptz NOT NULL,
    PRIMARY KEY (store_id, profile, measure, split, per, approvable, ends)
);

ALTER TABLE mcp_adjustments ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = 'mcp_adjustments'::regclass) THEN
        CREATE POLICY mcp_store_scope ON mcp_adjustments USING (store_id = current_setting('gocommerce.store_id', true));
    END IF;
END $$;

-- footprint has what a call asked of its limits, so that it can be judged again. It is outside the hash.
ALTER TABLE mcp_audit ADD COLUMN IF NOT EXISTS footprint text NOT NULL DEFAULT '';

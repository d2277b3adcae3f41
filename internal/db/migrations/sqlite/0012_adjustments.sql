-- A person's figure for one limit of a profile. One that ends lies over one that does not.
CREATE TABLE mcp_adjustments (
    store_id   TEXT NOT NULL,
    profile    TEXT NOT NULL,
    measure    TEXT NOT NULL,
    split      TEXT NOT NULL,
    -- per is in seconds.
    per        INTEGER NOT NULL,
    approvable INTEGER NOT NULL,
    ends       INTEGER NOT NULL,
    figure     INTEGER NOT NULL,
    currency   TEXT NOT NULL,
    until      INTEGER,
    made_by    TEXT NOT NULL,
    made_at    INTEGER NOT NULL,
    PRIMARY KEY (store_id, profile, measure, split, per, approvable, ends)
);

-- footprint has what a call asked of its limits, so that it can be judged again. It is outside the hash.
ALTER TABLE mcp_audit ADD COLUMN footprint TEXT NOT NULL DEFAULT '';

-- selected has the rows that a held batch's select gave. left_out has the parts of a plan that its approver said no to.
ALTER TABLE mcp_approvals ADD COLUMN IF NOT EXISTS selected TEXT NOT NULL DEFAULT '';
ALTER TABLE mcp_approvals ADD COLUMN IF NOT EXISTS left_out TEXT NOT NULL DEFAULT '';

-- With tool and caller in it, a filter on them reads no row to rule it out.
DROP INDEX IF EXISTS mcp_audit_outcome_idx;
CREATE INDEX mcp_audit_outcome_idx ON mcp_audit (store_id, kind, outcome, called_at, id) INCLUDE (tool, caller);
CREATE INDEX IF NOT EXISTS mcp_audit_tool_caller_idx ON mcp_audit (store_id, kind, tool, caller, called_at, id);

-- Without this the planner takes the columns to be independent, and walks the
-- whole table for a tool and a caller that are each common but never together.
CREATE STATISTICS IF NOT EXISTS mcp_audit_filters_stat (mcv) ON store_id, kind, tool, caller, outcome FROM mcp_audit;

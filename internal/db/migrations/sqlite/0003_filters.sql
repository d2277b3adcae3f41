-- With tool and caller in it, a filter on them reads no row to rule it out.
DROP INDEX mcp_audit_outcome_idx;
CREATE INDEX mcp_audit_outcome_idx ON mcp_audit (store_id, kind, outcome, called_at, id, tool, caller);
CREATE INDEX mcp_audit_tool_caller_idx ON mcp_audit (store_id, kind, tool, caller, called_at);

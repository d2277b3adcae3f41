# Alert rules for Prometheus, on the metrics of "mcpctl serve --metrics-listen".
groups:
  - name: gocommerce-mcp
    rules:
      - alert: AgentChangeInDoubt
        expr: increase(gocommerce_mcp_unknown_outcomes_total[10m]) > 0
        labels: {severity: page}
        annotations:
          summary: A change may or may not have been made. Check its record, and settle its row in the console.
      - alert: AgentKeepsHittingItsLimits
        expr: increase(gocommerce_mcp_limit_refusals_total[15m]) > 10
        labels: {severity: ticket}
        annotations:
          summary: An agent keeps asking for more than it may do. Read its activity, and pause it if in doubt.
      - alert: ManyCallsHeld
        expr: increase(gocommerce_mcp_holds_total[1h]) > 20
        labels: {severity: ticket}
        annotations:
          summary: Many calls wait for a person, who may start to approve without reading.
      - alert: CallersCannotBeLetIn
        expr: increase(gocommerce_mcp_refused_requests_total{status="503"}[5m]) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: The store or the trail cannot be reached.
      - alert: ToolsDidNotReload
        expr: increase(gocommerce_mcp_reloads_total{outcome="error"}[15m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: An edit of the tool folder was refused, so the old tools and profiles still hold.
      - alert: ReadRowsDropped
        expr: increase(gocommerce_mcp_dropped_read_rows_total[15m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: Some reads are missing from the trail, because its database is slow or down.

# Run with "promtool test rules rules_test.yaml". No alert fires in the first hour, and each does soon after.
rule_files: [rules.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'gocommerce_mcp_unknown_outcomes_total', values: 0x60 1x9}
      - {series: 'gocommerce_mcp_limit_refusals_total', values: 0x50 5x9 20+10x9}
      - {series: 'gocommerce_mcp_holds_total', values: 0x50 5x9 20+10x9}
      - {series: 'gocommerce_mcp_refused_requests_total{status="503"}', values: 0x58 1+1x11}
      - {series: 'gocommerce_mcp_reloads_total{outcome="error"}', values: 0x60 1x9}
      - {series: 'gocommerce_mcp_dropped_read_rows_total', values: 0x60 1x9}
    alert_rule_test:
      - {alertname: AgentChangeInDoubt, eval_time: 60m, exp_alerts: []}
      - alertname: AgentChangeInDoubt
        eval_time: 66m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: A change may or may not have been made. Check its record, and settle its row in the console.
      - {alertname: AgentKeepsHittingItsLimits, eval_time: 60m, exp_alerts: []}
      - alertname: AgentKeepsHittingItsLimits
        eval_time: 66m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: An agent keeps asking for more than it may do. Read its activity, and pause it if in doubt.
      - {alertname: ManyCallsHeld, eval_time: 60m, exp_alerts: []}
      - alertname: ManyCallsHeld
        eval_time: 66m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: Many calls wait for a person, who may start to approve without reading.
      - {alertname: CallersCannotBeLetIn, eval_time: 60m, exp_alerts: []}
      - alertname: CallersCannotBeLetIn
        eval_time: 66m
        exp_alerts:
          - exp_labels: {severity: page, status: "503"}
            exp_annotations:
              summary: The store or the trail cannot be reached.
      - {alertname: ToolsDidNotReload, eval_time: 60m, exp_alerts: []}
      - alertname: ToolsDidNotReload
        eval_time: 66m
        exp_alerts:
          - exp_labels: {severity: ticket, outcome: "error"}
            exp_annotations:
              summary: An edit of the tool folder was refused, so the old tools and profiles still hold.
      - {alertname: ReadRowsDropped, eval_time: 60m, exp_alerts: []}
      - alertname: ReadRowsDropped
        eval_time: 66m
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations:
              summary: Some reads are missing from the trail, because its database is slow or down.

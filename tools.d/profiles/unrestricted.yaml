# yaml-language-server: $schema=../tool.schema.json
kind: profile
name: unrestricted
description: Writes with no limit.
tools: all
unmeasured: all
waive: all
tests:
  - name: a large refund runs
    tool: refund_order
    args: {order_id: 10, amount_minor: 150000}
    expect: result.refunded.amount_minor == 150000

# yaml-language-server: $schema=../tool.schema.json
kind: profile
name: default
description: Binds whoever has no other profile. A person must approve whatever passes its limits.
extends: builtin/manager
tools: all
unmeasured: all

tests:
  - name: a small refund runs
    tool: refund_order
    args: {order_id: 10, amount_minor: 1500}
    expect: result.refunded.amount_minor == 1500
  - name: a large refund waits for a person
    tool: refund_order
    args: {order_id: 10, amount_minor: 150000}
    error: held for approval

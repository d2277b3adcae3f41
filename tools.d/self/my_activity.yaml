# yaml-language-server: $schema=../tool.schema.json
name: my_activity
title: My activity
description: Your changes and held calls. Check here after a lost answer.
service: self.activity
rights: []
mutating: false
arguments:
  type: object
  properties:
    outcome: {type: string, enum: [ok, partial, error, unknown, pending, held]}
    limit: {type: integer, minimum: 1, maximum: 200, default: 20}
    offset: {type: integer, minimum: 0}
tests:
  - name: it lists the caller's change
    profile: support
    setup:
      - {tool: refund_order, args: {order_id: 6, amount_minor: 2500}}
    expect: result.total == 1 && result.writes[0].summary == "Refund $25.00 of GC-000006"
  - name: nobody can ask for another's
    args: {caller: token}
    error: caller

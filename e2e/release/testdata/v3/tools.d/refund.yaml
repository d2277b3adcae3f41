# Frozen: the stored approvals are bound to this file.
name: refund
description: Refund part of an order. Past 100.00 for one order a person must approve.
service: orders.refund
rights: [orders.refund]
mutating: true
arguments:
  type: object
  required: [id, amount_minor]
  properties:
    id: {type: integer, minimum: 1}
    amount_minor: {type: integer, minimum: 1}
    reason: {type: string}
budgets:
  - {name: per_order, amount: args.amount_minor, max: 10000, by: args.id, over: approve}
approval:
  when: args.amount_minor > 10000
  expires: 876000h
result: |
  {refunded_minor: data.refunded.amount_minor}

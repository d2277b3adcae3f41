# Frozen: a stored approval is bound to this file.
name: goodwill
description: Refund a little of an order. Past 20.00 for one order a person must approve.
service: orders.refund
rights: [orders.refund]
mutating: true
arguments:
  type: object
  required: [id, amount_minor]
  properties:
    id: {type: integer, minimum: 1}
    amount_minor: {type: integer, minimum: 1}
budgets:
  - {name: goodwill_per_order, amount: args.amount_minor, max: 2000, by: args.id, over: approve}
  - {name: goodwill_per_day, amount: args.amount_minor, max: 6000, per: 24h}

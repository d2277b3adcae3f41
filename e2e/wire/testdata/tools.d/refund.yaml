name: refund
description: Refund part of an order.
service: orders.refund
rights: [orders.refund]
mutating: true
arguments:
  type: object
  required: [id, amount_minor]
  properties: {id: {type: integer}, amount_minor: {type: integer}}
lookups:
  order: {service: orders.get, input: {id: args.id}}
guards:
  - {require: order.status != "cancelled", message: Ask support.}
budgets:
  - {name: per_order, amount: args.amount_minor, max: 10000, by: args.id, over: approve}
  - {name: per_day, amount: args.amount_minor, max: 50000, per: 24h}
result: |
  pick(data, "number", "refunded")

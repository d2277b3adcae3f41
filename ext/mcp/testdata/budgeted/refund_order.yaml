name: refund_order
description: >-
  Send money back for a paid order. Without amount_minor, everything not yet refunded goes back.
  Past 100.00 for one order a person must approve, and past 500.00 a day it is refused.
  Always pass an idempotency_key.
service: orders.refund
rights: [orders.refund]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1, description: "The order's id, not its number."}
    amount_minor: {type: integer, minimum: 1, description: "In minor units: 1999 is 19.99."}
    reason: {type: string, maxLength: 500}
lookups:
  order: {service: orders.get, input: {id: args.order_id}}
input:
  id: args.order_id
  amount_minor: args.amount_minor
  reason: args.reason
guards:
  - require: order.status != "cancelled"
    message: Refunds of cancelled orders go through support.
budgets:
  - name: refunds_per_order
    amount: &amount |
      args.amount_minor ?? (order.total.amount_minor - order.refunded.amount_minor)
    max: 10000
    by: args.order_id
    over: approve
  - {name: refunds_per_day, amount: *amount, max: 50000, per: 24h}
result: |
  pick(data, "id", "number", "payment_status", "total", "refunded")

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
tests:
  - name: a small refund runs
    args: {order_id: 6, amount_minor: 2500}
    expect: result.refunded.amount_minor == 2500
  - name: a large one waits for a person
    args: {order_id: 6, amount_minor: 10001}
    error: held for approval
  - name: so does a full refund over the cap
    args: {order_id: 6}
    error: $200.00 would pass the limit of $100.00 on the budget refunds_per_order
  - name: small refunds add up
    setup:
      - args: {order_id: 6, amount_minor: 6000}
      - args: {order_id: 6, amount_minor: 4000}
    args: {order_id: 6, amount_minor: 1}
    error: held for approval
  - name: nobody can approve more than the day's budget
    args: {order_id: 10, amount_minor: 50001}
    error: over budget
  - name: a cancelled order goes through support
    args: {order_id: 8}
    error: support

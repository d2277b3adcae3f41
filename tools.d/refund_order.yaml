name: refund_order
description: >-
  Send money back for a paid order. It cannot be undone, and repeating it refunds again. Without
  amount_minor, everything not yet refunded goes back. It neither cancels the order nor restocks,
  and cash on delivery cannot be refunded this way.
service: orders.refund
rights: [orders.refund]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1, description: "The order's id, not its number."}
    amount_minor: {type: integer, minimum: 1, description: "In minor units: 1999 is 19.99. Leave out only for a full refund."}
    reason: {type: string, maxLength: 500}
input:
  id: args.order_id
  amount_minor: args.amount_minor
  reason: args.reason

# yaml-language-server: $schema=tool.schema.json
name: cancel_order
description: >-
  Cancel an order of which nothing has shipped, and put its stock back. It cannot be undone, and
  it sends no money back: for a paid order, call refund_order as well.
service: orders.cancel
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1, description: "The order's id, not its number."}
    reason: {type: string}
input:
  id: args.order_id
  reason: args.reason
tests:
  - name: an unshipped order is cancelled and keeps its payment
    args: {order_id: 3, reason: Changed their mind}
    expect:
      - result.status == "cancelled"
      - result.payment_status == "paid" && result.refunded.amount_minor == 0
  - name: a shipped order is refused
    args: {order_id: 5}
    error: conflict

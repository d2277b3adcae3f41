# yaml-language-server: $schema=tool.schema.json
name: cancel_order
title: Cancel an order
description: >-
  Cancel an unshipped order and restock it; no undo. A gift card that paid is credited, and cards it
  bought end. Other money needs refund_order.
service: orders.cancel
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1}
    reason: {type: string, description: The customer sees it.}
find: {order_id: orders.find}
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

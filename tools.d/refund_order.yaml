# yaml-language-server: $schema=tool.schema.json
name: refund_order
title: Refund an order
description: >-
  Send money back; no undo, and a repeat refunds again. It neither cancels nor restocks, and cannot
  reach cash on delivery or a gift card's part.
service: orders.refund
rights: [orders.refund]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1}
    amount_minor: {type: integer, minimum: 1, description: "1999 is {money 1999}. Leave out only for a full refund."}
    reason: {type: string, maxLength: 500}
find: {order_id: orders.find}
input:
  id: args.order_id
  amount_minor: args.amount_minor
  reason: args.reason
tests:
  - name: part of a payment goes back
    args: {order_id: 3, amount_minor: 500}
    expect:
      - result.refunded.amount_minor == 500
      - result.payment_status == "paid"
  - name: without an amount the rest goes back
    setup:
      - args: {order_id: 3, amount_minor: 500}
    args: {order_id: 3}
    expect: result.refunded == result.total && result.payment_status == "refunded"
  - name: a null amount is not a full refund
    args: {order_id: 3, amount_minor: null}
    error: everything
  - name: cash on delivery is refused
    args: {order_id: 7}
    error: conflict

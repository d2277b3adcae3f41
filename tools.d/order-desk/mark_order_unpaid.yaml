# yaml-language-server: $schema=../tool.schema.json
name: mark_order_unpaid
title: Mark an order unpaid
description: >-
  Undo a mark_order_paid that was a mistake. Payment becomes pending.
  No money moves, so for money that did arrive use refund_order. The order's status and stock stay
  as they are. Refused once anything has been refunded.
service: orders.mark_unpaid
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1}
find: {order_id: orders.find}
input:
  id: args.order_id
result: |
  {id: data.id, number: data.number, status: data.status, payment_status: data.payment_status}
tests:
  - name: the order stays confirmed
    setup:
      - {tool: mark_order_paid, args: {order_id: 1}}
    args: {order_id: 1}
    expect: result.payment_status == "pending" && result.status == "confirmed"
  - name: a refunded order is refused
    args: {order_id: 9}
    error: conflict

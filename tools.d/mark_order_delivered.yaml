# yaml-language-server: $schema=tool.schema.json
name: mark_order_delivered
title: Mark an order delivered
description: >-
  Record that a fully shipped order has reached the customer. A partly shipped one is refused.
  For cash on delivery, record the money separately with mark_order_paid.
service: orders.deliver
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
tests:
  - name: a shipped order is delivered
    args: {order_id: 5}
    expect: result.id == 5 && result.status == "delivered"
  - name: a partly shipped order is refused
    args: {order_id: 4}
    error: conflict

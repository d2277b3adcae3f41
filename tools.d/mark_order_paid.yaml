# yaml-language-server: $schema=tool.schema.json
name: mark_order_paid
title: Mark an order paid
description: Record that an order's money arrived. It charges nobody, confirms the order and issues its gift cards.
service: orders.mark_paid
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1}
    reference: {type: string}
find: {order_id: orders.find}
input:
  id: args.order_id
  reference: args.reference
tests:
  - name: a pending order becomes confirmed
    args: {order_id: 1, reference: BANK-77}
    expect:
      - result.status == "confirmed" && result.payment_status == "paid"
      - result.payment_reference == "BANK-77"
  - name: a cancelled order is refused
    args: {order_id: 8}
    error: conflict

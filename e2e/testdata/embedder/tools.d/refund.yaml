name: refund
description: Refund part of an order.
service: orders.refund
rights: [orders.refund]
mutating: true
arguments:
  type: object
  required: [id, amount_minor]
  properties:
    id: {type: integer, minimum: 1}
    amount_minor: {type: integer, minimum: 1}

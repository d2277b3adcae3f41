name: typed_refund
description: Refund part of an order, and promise the shape of the answer.
service: orders.refund
rights: [orders.refund]
mutating: true
arguments:
  type: object
  required: [id, amount_minor]
  properties:
    id: {type: integer, minimum: 1}
    amount_minor: {type: integer, minimum: 1}
result: |
  {refunded_minor: data.refunded.amount_minor}
output:
  type: object
  required: [refunded_minor]
  properties:
    refunded_minor: {type: integer}

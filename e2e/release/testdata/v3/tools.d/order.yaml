name: order
description: Read an order's number.
service: orders.get
rights: [orders.read]
mutating: false
arguments:
  type: object
  required: [id]
  properties:
    id: {type: integer, minimum: 1}
result: |
  pick(data, "number")

name: order
description: Read an order.
service: orders.get
rights: [orders.read]
mutating: false
arguments:
  type: object
  required: [id]
  properties:
    id: {type: integer}

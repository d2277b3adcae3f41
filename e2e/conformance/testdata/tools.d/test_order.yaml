name: test_order
description: Read an order's number.
service: orders.get
rights: [orders.read]
mutating: false
arguments:
  type: object
  required: [id]
  properties:
    id: {type: integer}
result: pick(data, "id", "number")

name: get_order
description: Read one order, without its address and with the customer's contact details masked.
service: orders.get
rights: [orders.read]
mutating: false
arguments:
  type: object
  required: [id]
  properties:
    id: {type: integer, minimum: 1}
result: |
  merge(
    pick(data, "id", "number", "status", "payment_status", "total", "refunded", "line_items"),
    {email: maskEmail(data.email), phone: maskPhone(data.phone)}
  )
tests:
  - name: the email is masked
    args: {id: 1}
    expect: result.email == "a•••@e•••.com"
  - name: it needs orders.read
    rights: []
    args: {id: 1}
    error: orders.read

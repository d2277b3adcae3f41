# yaml-language-server: $schema=tool.schema.json
name: mark_order_paid
description: >-
  Record that an order's money has arrived, for example in cash or by transfer. It charges
  nobody. A pending order becomes confirmed and can then be shipped. An order that is already paid stays as it is.
service: orders.mark_paid
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1, description: "The order's id, not its number."}
    reference: {type: string, description: A receipt or transfer number.}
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

# yaml-language-server: $schema=tool.schema.json
name: get_order
description: >-
  Read one order in full: lines, address, payment, parcels, refunds and returns. Read it before
  you ship, cancel or refund, and to check a change whose outcome was unknown.
service: orders.get
rights: [orders.read]
mutating: false
arguments:
  type: object
  required: [id]
  properties:
    id: {type: integer, minimum: 1, description: "The order's id. Given a number such as GC-000042, find the id with list_orders."}
tests:
  - name: an order comes with its lines
    args: {id: 2}
    expect:
      - result.number == "GC-000002" && result.total.amount_minor == 10400
      - len(result.line_items) == 2 && result.line_items[0].quantity == 2
  - name: an unknown order is refused
    args: {id: 999999}
    error: not_found

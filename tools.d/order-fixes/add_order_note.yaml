# yaml-language-server: $schema=../tool.schema.json
name: add_order_note
title: Add a note to an order
description: >-
  Add a line to the shop's own note on an order, which the customer does not see. Earlier notes and
  the rest of the order's metadata are kept. Repeating the call adds the line again.
service: orders.update
rights: [orders.read, orders.write]
mutating: true
destructive: false
idempotent: false
arguments:
  type: object
  required: [order_id, note]
  properties:
    order_id: {type: integer, minimum: 1}
    note: {type: string, pattern: '\S', maxLength: 2000}
find: {order_id: orders.find}
# The store replaces metadata whole, so the order is read first.
lookups:
  order: {service: orders.get, input: {id: args.order_id}}
input:
  id: args.order_id
  metadata: |
    let earlier = order.metadata.notes ?? "";
    merge(order.metadata, {notes: earlier == "" ? args.note : earlier + "\n" + args.note})
result: |
  {id: data.id, number: data.number, metadata: data.metadata}
tests:
  - name: a first note
    args: {order_id: 3, note: Called the customer.}
    expect: result.metadata.notes == "Called the customer."
  - name: earlier notes and other metadata stay
    setup:
      - args: {order_id: 10, note: One.}
    args: {order_id: 10, note: Two.}
    expect:
      - result.metadata.notes endsWith "\nOne.\nTwo."
      - len(result.metadata) == 2
  - name: a blank note is refused
    args: {order_id: 3, note: " "}
    error: note

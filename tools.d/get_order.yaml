# yaml-language-server: $schema=tool.schema.json
name: get_order
title: Read an order
description: Read one order in full. Its total leaves out what a gift card paid.
service: orders.get
rights: [orders.read]
mutating: false
arguments:
  type: object
  required: [id]
  properties:
    id: {type: integer, minimum: 1}
    lines_offset: {type: integer, minimum: 0}
find: {id: orders.find}
input:
  id: args.id
  lines_offset: args.lines_offset ?? 0
tests:
  - name: an order comes with its lines
    args: {id: 2}
    expect:
      - result.number == "GC-000002" && result.total.amount_minor == 10400
      - len(result.line_items) == 2 && result.line_items[0].quantity == 2
  - name: an unknown order is refused
    args: {id: 999999}
    error: not_found
  - name: a number stands in for the id
    args: {number: GC-000042}
    expect: result.id == 42
  - name: also in the id's own place
    args: {id: GC-000042}
    expect: result.id == 42

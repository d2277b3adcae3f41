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

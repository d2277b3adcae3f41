# yaml-language-server: $schema=tool.schema.json
name: cancel_order
description: >-
  Cancel an order of which nothing has shipped, and put its stock back. It cannot be undone, and
  it sends no money back: for a paid order, call refund_order as well.
service: orders.cancel
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1, description: "The order's id, not its number."}
    reason: {type: string}
input:
  id: args.order_id
  reason: args.reason

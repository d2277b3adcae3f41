# yaml-language-server: $schema=tool.schema.json
name: create_fulfillment
title: Ship an order
description: >-
  Ship one parcel: its lines, or all that remains. Payment is not checked. A repeat with lines ships
  them again.
service: orders.fulfill
rights: [orders.fulfill]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1}
    provider: {type: string, minLength: 1, default: manual}
    tracking: {type: string}
    carrier: {type: string}
    lines:
      type: array
      minItems: 1
      items:
        type: object
        required: [order_line_id, quantity]
        properties:
          order_line_id: {type: integer, minimum: 1, description: From get_order.}
          quantity: {type: integer, minimum: 1}
find: {order_id: orders.find}
tests:
  - name: without lines everything ships
    args: {order_id: 3, tracking: TRACK-1}
    expect:
      - result.status == "shipped"
      - result.fulfillments[0].tracking == "TRACK-1"
  - name: with lines only those ship
    args: {order_id: 3, lines: [{order_line_id: 4, quantity: 1}]}
    expect: result.status == "partial" && result.line_items[0].shipped_quantity == 1
  - name: a cancelled order is refused
    args: {order_id: 8}
    error: conflict

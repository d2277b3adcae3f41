# yaml-language-server: $schema=tool.schema.json
name: create_fulfillment
title: Ship an order
description: >-
  Ship a confirmed or partly shipped order as one parcel. Without lines, everything that remains
  is shipped. Payment is not checked, so look at get_order first. Repeating a call with lines ships them again.
service: orders.fulfill
rights: [orders.fulfill]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1}
    provider: {type: string, minLength: 1, default: manual, description: One of store_info's fulfillment_providers.}
    tracking: {type: string, description: The parcel's tracking number.}
    carrier: {type: string, description: A carrier's code. Default is a guess from the tracking number.}
    lines:
      type: array
      minItems: 1
      description: What is in this parcel, for a partial shipment.
      items:
        type: object
        required: [order_line_id, quantity]
        properties:
          order_line_id: {type: integer, minimum: 1, description: An id from the order's line_items.}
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

# yaml-language-server: $schema=../tool.schema.json
name: undo_change
title: Undo a change
description: >-
  Take back your own call or batch, but not what changed since. Refunds, cancellations,
  parcels, messages and undos stay.
service: self.undo
rights: []
mutating: true
arguments:
  type: object
  required: [row]
  properties:
    row: {type: integer, minimum: 1, description: "From a result or my_activity."}
tests:
  - name: a price goes back
    rights: [catalog.write]
    setup:
      - {tool: set_variant_price, args: {variant_id: 1, price_minor: 3500}}
    args: {row: 1}
    expect:
      - result.complete && result.undone == 1
      - requests[0].body.price_minor == 4000
  - name: a refund is permanent
    rights: [orders.refund]
    setup:
      - {tool: refund_order, args: {order_id: 6, amount_minor: 100}}
    args: {row: 1}
    expect: not result.complete && len(result.permanent) == 1 && len(requests) == 0
  - name: it happens once
    setup:
      - {tool: set_variant_price, args: {variant_id: 1, price_minor: 3500}}
      - args: {row: 1}
    args: {row: 1}
    error: undone already
  - name: it takes the rights of the tool that made the change
    setup:
      - {tool: set_variant_price, args: {variant_id: 1, price_minor: 3500}}
    args: {row: 1}
    error: lacks the right catalog.write

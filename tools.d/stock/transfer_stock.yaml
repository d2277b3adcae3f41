# yaml-language-server: $schema=../tool.schema.json
name: transfer_stock
title: Transfer stock
description: >-
  Move a variant's unreserved units between locations. A repeat moves them again. The result is for
  the whole shop.
service: inventory.transfer
rights: [inventory.write]
mutating: true
arguments:
  type: object
  required: [variant_id, from_location_id, to_location_id, quantity]
  properties:
    variant_id: {type: integer, minimum: 1}
    from_location_id: {type: integer, minimum: 1, description: From describe_shop.}
    to_location_id: {type: integer, minimum: 1}
    quantity: {type: integer, minimum: 1}
    reason: {type: string, maxLength: 200}
find: {variant_id: variants.find}
input:
  id: args.variant_id
  from_location_id: args.from_location_id
  to_location_id: args.to_location_id
  quantity: args.quantity
  reason: args.reason
result: |
  {id: data.id, sku: data.sku, moved: args.quantity, on_hand: data.stock_on_hand, reserved: data.stock_reserved, available: data.available}
tests:
  - name: what was moved can be moved back
    setup:
      - args: {variant_id: 1, from_location_id: 1, to_location_id: 2, quantity: 10}
    args: {variant_id: 1, from_location_id: 2, to_location_id: 1, quantity: 10}
    expect: result.moved == 10 && result.on_hand == 500
  - name: reserved units are refused
    args: {variant_id: 2, from_location_id: 1, to_location_id: 2, quantity: 79}
    error: conflict

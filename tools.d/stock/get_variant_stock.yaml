# yaml-language-server: $schema=../tool.schema.json
name: get_variant_stock
title: A variant's stock
description: >-
  See where a variant's stock is: units on hand, reserved for orders and available at each
  location. Use it before transfer_stock, or before setting a count with update_variant_inventory.
service: inventory.by_location
rights: [inventory.read]
mutating: false
arguments:
  type: object
  required: [variant_id]
  properties:
    variant_id: {type: integer, minimum: 1}
find: {variant_id: variants.find}
input:
  id: args.variant_id
result: |
  {
    variant_id: args.variant_id,
    locations: map(data, ({
      location_id: #.location_id,
      location_code: #.location_code,
      active: #.active,
      on_hand: #.on_hand,
      reserved: #.reserved,
      available: #.available,
    })),
  }
tests:
  - name: reserved units are not available
    args: {variant_id: 2}
    expect:
      - result.locations[0].on_hand == 80 && result.locations[0].available == 78
      - result.locations[1].on_hand == 0
  - name: an unknown variant is refused
    args: {variant_id: 999999}
    error: not_found

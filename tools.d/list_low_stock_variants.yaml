# yaml-language-server: $schema=tool.schema.json
name: list_low_stock_variants
title: Low stock
description: >-
  See what needs reordering: tracked variants whose available stock (on hand minus reserved)
  is at or below the threshold, scarcest first.
service: inventory.low_stock
rights: [inventory.read]
mutating: false
arguments:
  type: object
  properties:
    threshold: {type: integer, minimum: 0, default: 5, description: 0 lists only what is sold out.}
    location_id: {type: integer, minimum: 0, description: Judge by this location alone. Default is the whole shop.}
    limit: {type: integer, default: 50, description: "At most 200."}
    offset: {type: integer, minimum: 0, description: From next_offset.}
input:
  threshold: args.threshold
  location_id: "args.location_id == 0 ? nil : args.location_id"
  limit: "args.limit > 0 ? min(args.limit, 200) : 50"
  offset: args.offset
result: |
  {
    total: meta.total,
    next_offset: nextOffset(meta),
    variants: map(data, ({
      id: #.id,
      product_id: #.product_id,
      sku: #.sku,
      label: #.label,
      on_hand: #.stock_on_hand,
      reserved: #.stock_reserved,
      available: #.available,
      at_location: #.at_location == nil ? nil : {
        location_id: #.at_location.location_id,
        location_code: #.at_location.location_code,
        on_hand: #.at_location.on_hand,
        reserved: #.at_location.reserved,
        available: #.at_location.available,
      },
    })),
  }
tests:
  - name: the oversold variant comes first
    args: {threshold: 0}
    expect: result.variants[0].sku == "TRAY-001" && result.variants[0].available == -2
  - name: a location adds its own figures
    args: {location_id: 1, limit: 1}
    expect:
      - result.variants[0].at_location?.location_code == "main"
      - result.next_offset == 1
  - name: a negative threshold is refused
    args: {threshold: -1}
    error: threshold

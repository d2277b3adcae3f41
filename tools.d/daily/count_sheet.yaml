# yaml-language-server: $schema=../tool.schema.json
name: count_sheet
title: Count sheet
description: A location's SKUs and units on hand.
service: locations.stock
rights: [inventory.read]
mutating: false
arguments:
  type: object
  required: [location]
  properties:
    location: {type: string}
    offset: {type: integer, minimum: 0}
lookups:
  place: {service: locations.find, input: {location: args.location}}
input:
  id: place.id
  nonzero: false
  limit: 100
  offset: args.offset
result: |
  {
    location: place.code,
    total: meta.total,
    next_offset: nextOffset(meta),
    on_hand: fromPairs(map(data, [#.sku, #.at_location?.on_hand ?? 0])),
  }
tests:
  - name: a location is named by its code
    args: {location: MAIN}
    expect: result.location == "main" && result.on_hand["TOTE-001"] == 500
  - name: an unknown one lists the others
    args: {location: warehouse}
    error: expected one of main, popup, shop

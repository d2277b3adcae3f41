# yaml-language-server: $schema=tool.schema.json
name: update_variant_inventory
title: Change a variant's stock
description: >-
  Change a variant's stock at one location. Give exactly one of adjust, for goods that arrived
  or were lost, and set, after a count. Repeating an adjust applies it twice. Stock cannot go
  below what orders have reserved.
service: inventory.update
rights: [inventory.write]
mutating: true
arguments:
  type: object
  required: [variant_id]
  oneOf: [{required: [adjust]}, {required: [set]}]
  properties:
    variant_id: {type: integer, minimum: 1}
    adjust: {type: integer, description: Units to add; negative takes away.}
    set: {type: integer, minimum: 0, description: The units on hand from now on.}
    location_id: {type: integer, minimum: 0, description: Default is the shop's main location.}
    reason: {type: string, maxLength: 200, description: "At most 200 bytes."}
find: {variant_id: variants.find}
input:
  id: args.variant_id
  adjust: args.adjust
  set: args.set
  location_id: args.location_id
  reason: args.reason
tests:
  - name: adjust adds to what is there
    args: {variant_id: 2, adjust: 5}
    expect: result.stock_on_hand == 85 && result.available == 83
  - name: set replaces it
    args: {variant_id: 3, set: 0}
    expect: result.stock_on_hand == 0
  - name: less than is reserved is refused
    args: {variant_id: 2, set: 1}
    error: conflict
  - name: adjust and set together are refused
    args: {variant_id: 2, adjust: 5, set: 10}
    error: exactly one

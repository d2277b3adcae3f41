# yaml-language-server: $schema=../tool.schema.json
name: update_variant
title: Edit a variant
description: Edit the given fields of a variant.
service: variants.update
rights: [catalog.write]
mutating: true
arguments:
  type: object
  required: [sku]
  properties:
    sku: {type: string}
    price_minor: {type: integer, description: "1999 is {money 1999}."}
    compare_at_price_minor: {type: integer, description: 0 removes it.}
    cost_minor: {type: integer}
    new_sku: {type: string}
    barcode: {type: string}
    weight_grams: {type: integer}
    active: {type: boolean}
lookups:
  variant: {service: variants.find, input: {sku: args.sku}}
input:
  id: variant.id
  product_id: variant.product_id
  price_minor: args.price_minor
  compare_at_price_minor: "args.compare_at_price_minor == 0 ? null() : args.compare_at_price_minor"
  cost_minor: args.cost_minor
  sku: args.new_sku
  barcode: args.barcode
  weight_grams: args.weight_grams
  active: args.active
result: |
  {sku: data.sku, price: money(data.price), shoppers_pay: money(data.sells_at), compare_at: money(data.compare_at_price), cost: money(data.cost), active: data.active}
tests:
  - name: the cost, the SKU and the switch
    args: {sku: MUG-001, cost_minor: 950, new_sku: MUG-100, active: false}
    expect: result.cost == "$9.50" && result.sku == "MUG-100" && !result.active
  - name: a price above the compare-at price gets a notice
    args: {sku: TOTE-001, price_minor: 5200}
    expect: toJSON(result) contains "see no saving"
  - name: a SKU in use is refused
    args: {sku: MUG-001, new_sku: TOTE-001}
    error: conflict

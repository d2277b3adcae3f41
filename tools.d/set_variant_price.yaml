# yaml-language-server: $schema=tool.schema.json
name: set_variant_price
title: Set a price
description: >-
  Change one variant's own price. While a price list has it, shoppers pay that list's, given as sells_at. To show a sale, also give the higher
  compare-at price. Existing orders keep their prices.
service: variants.update
rights: [catalog.write]
mutating: true
arguments:
  type: object
  required: [variant_id, price_minor]
  properties:
    variant_id: {type: integer, minimum: 1}
    price_minor: {type: integer, minimum: 0, description: "1999 is {money 1999}."}
    compare_at_price_minor: {type: integer, minimum: 0, description: "The struck-through price. 0 removes it; left out, it is kept."}
find: {variant_id: variants.find}
input:
  id: args.variant_id
  price_minor: args.price_minor
  compare_at_price_minor: "args.compare_at_price_minor == 0 ? null() : args.compare_at_price_minor"
tests:
  - name: the compare-at price is kept
    args: {variant_id: 1, price_minor: 3500}
    expect: result.price.amount_minor == 3500 && result.compare_at_price?.amount_minor == 5000
  - name: 0 removes the compare-at price
    args: {variant_id: 1, price_minor: 4000, compare_at_price_minor: 0}
    expect: result.compare_at_price == nil
  - name: a price with decimals is refused
    args: {variant_id: 1, price_minor: 19.99}
    error: minor units

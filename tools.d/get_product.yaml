# yaml-language-server: $schema=tool.schema.json
name: get_product
title: Read a product
description: Read one product in full, by title or SKU.
service: products.get
rights: [catalog.read]
mutating: false
arguments:
  type: object
  required: [id]
  properties:
    id: {type: integer, minimum: 1}
find: {id: products.find}
tests:
  - name: a product comes with price and cost
    args: {id: 1}
    expect:
      - result.title == "Canvas Tote Bag"
      - result.variants[0].price.amount_minor == 4000
      - result.variants[0].cost?.amount_minor == 1500
  - name: an unknown product is refused
    args: {id: 999999}
    error: not_found

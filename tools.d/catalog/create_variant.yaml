# yaml-language-server: $schema=../tool.schema.json
name: create_variant
title: Add a variant
description: >-
  Add a variant, such as another size, to a product that has options. It is on sale at once if
  the product is. Read the options with get_product first: the values must exist already, in a
  combination that no variant has.
service: variants.create
rights: [catalog.write]
mutating: true
arguments:
  type: object
  required: [product_id, options, price_minor]
  properties:
    product_id: {type: integer, minimum: 1}
    options: {type: array, minItems: 1, items: {type: string}, description: "One value for each of the product's options."}
    price_minor: {type: integer, minimum: 0, description: "1999 is {money 1999}."}
    sku: {type: string, minLength: 1, description: Default is made from the slug and the options.}
    stock: {type: integer, minimum: 0, description: Units on hand at the main location. Default 0.}
input:
  id: args.product_id
  options: args.options
  price_minor: args.price_minor
  sku: args.sku
  stock_on_hand: args.stock
result: |
  {id: data.id, product_id: data.product_id, sku: data.sku, label: data.label, price_minor: data.price.amount_minor, available: data.available}
tests:
  - name: a new size gets a SKU and its stock
    args: {product_id: 11, options: [XL], price_minor: 2900, stock: 6}
    expect: result.sku == "ALDER-T-SHIRT-XL" && result.price_minor == 2900 && result.available == 6
  - name: a size that has a variant is refused
    args: {product_id: 11, options: [M], price_minor: 2900}
    error: conflict

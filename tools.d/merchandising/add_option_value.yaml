# yaml-language-server: $schema=../tool.schema.json
name: add_option_value
title: Add a size or colour
description: Add a value, such as the size XXL, to a product's option, with a variant for each combination with its other options.
rights: [catalog.read, catalog.write]
mutating: true
arguments:
  type: object
  required: [product, option, value]
  properties:
    product: {type: string, description: "Title, SKU or id."}
    option: {type: string}
    value: {type: string, pattern: '\S'}
    price_minor: {type: integer, description: Default is the dearest variant's.}
    stock: {type: integer}
lookups:
  product: {service: products.find, input: {product: args.product}}
guards:
  - require: |
      len(product.options) <= 3 && any(product.options, lower(#.name) == lower(trim(args.option)))
    message: Name one of the product's options, of which it may have three at most
    naming: |
      map(product.options, #.name)
  - require: |
      none(product.variants, lower(trim(args.value)) in map(#.options, lower(#)))
    message: The product has a variant with this value already.
steps:
  - name: value
    service: products.set_options
    if: |
      none(product.options, lower(#.name) == lower(trim(args.option)) && any(#.values, lower(#.value) == lower(trim(args.value))))
    input:
      id: product.id
      options: |
        map(product.options, {
          let added = lower(#.name) == lower(trim(args.option)) ? [trim(args.value)] : [];
          ({id: #.id, name: #.name, values: concat(map(#.values, #.value), added)})
        })
  - name: variants
    service: variants.create
    for_each: |
      let own = map(product.options, lower(#.name) == lower(trim(args.option)) ? [trim(args.value)] : map(#.values, #.value));
      let axes = concat(own, [[""], [""]]);
      flatten(map(axes[0], {
        let a = #;
        map(axes[1], {
          let b = #;
          map(axes[2], ({options: filter([a, b, #], # != "")}))
        })
      }))
    input:
      id: product.id
      options: item.options
      price_minor: |
        args.price_minor ?? max(map(product.variants, #.price.amount_minor))
      stock_on_hand: args.stock
result: |
  {row: plan.row, variants: map(steps.variants, ({sku: #.sku, price: money(#.price), available: #.available}))}
tests:
  - name: a new size is added to the option first
    profile: merchandiser
    args: {product: "11", option: size, value: XXL, stock: 4}
    expect: len(requests) == 2 && len(requests[0].body.options[0].values) == 5 && result.variants[0].available == 4
  - name: a size that the option has needs only its variant
    args: {product: "11", option: Size, value: xl}
    expect: len(requests) == 1
  - name: a size that is on sale is refused
    args: {product: "11", option: Size, value: M}
    error: already

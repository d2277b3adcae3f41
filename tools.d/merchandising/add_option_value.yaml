# yaml-language-server: $schema=../tool.schema.json
name: add_option_value
title: Add a size or colour
description: Add a size or other option value, with its variants.
rights: [catalog.read, catalog.write]
mutating: true
arguments:
  type: object
  required: [product, option, value]
  properties:
    product: {type: string, description: Title or SKU.}
    option: {type: string}
    value: {type: string, pattern: '\S'}
    only_with: {type: array, items: {type: string}, description: "For one variant: its other values."}
    sku: {type: string}
    price_minor: {type: integer, description: Default is the highest.}
    stock: {type: integer}
lookups:
  product: {service: products.find, input: {product: args.product}}
guards:
  - require: |
      any(product.options, fold(#.name) == fold(args.option))
    message: Name one of the product's options
    naming: |
      map(product.options, #.name)
  - require: len(product.options) <= 3 || len(args.only_with ?? []) > 0
    message: The product has more than three options, so add one variant at a time, with only_with.
  - require: |
      let given = map(args.only_with ?? [], fold(#));
      let others = filter(product.options, fold(#.name) != fold(args.option));
      len(given) == 0 || (len(given) == len(others) && all(others, one(#.values, fold(#.value) in given)))
    message: only_with needs one value of each of these options
    naming: |
      let others = filter(product.options, fold(#.name) != fold(args.option));
      map(others, ({option: #.name, values: map(#.values, #.value)}))
  - require: |
      args.sku == nil || len(args.only_with ?? []) > 0 ||
      all(product.options, fold(#.name) == fold(args.option) || len(#.values) == 1)
    message: A SKU is for one variant; choose it with only_with.
  - require: |
      let wanted = map(concat([args.value], args.only_with ?? []), fold(#));
      none(product.variants, {
        let own = map(#.options, fold(#));
        all(wanted, # in own)
      })
    message: The product has such a variant already. To add a missing combination, use only_with.
steps:
  - name: value
    service: products.set_options
    if: |
      none(product.options, fold(#.name) == fold(args.option) && any(#.values, fold(#.value) == fold(args.value)))
    input:
      id: product.id
      options: |
        map(product.options, {
          let added = fold(#.name) == fold(args.option) ? [trim(args.value)] : [];
          ({id: #.id, name: #.name, values: concat(map(#.values, #.value), added)})
        })
  - name: variants
    service: variants.create
    for_each: |
      let given = map(args.only_with ?? [], fold(#));
      let own = map(product.options, fold(#.name) == fold(args.option) ? [trim(args.value)] :
        filter(map(#.values, #.value), len(given) == 0 || fold(#) in given));
      let axes = concat(own, [[""], [""]]);
      len(given) > 0 ? [{options: map(own, #[0])}] : flatten(map(axes[0], {
        let a = #;
        map(axes[1], {
          let b = #;
          map(axes[2], ({options: filter([a, b, #], # != "")}))
        })
      }))
    input:
      id: product.id
      options: item.options
      sku: args.sku
      price_minor: |
        args.price_minor ?? max(map(product.variants, #.price.amount_minor))
      stock_on_hand: args.stock
result: |
  {row: plan.row, variants: map(steps.variants, ({id: #.id, sku: #.sku, price: money(#.price), available: #.available}))}
tests:
  - name: a new size is added to the option first
    profile: merchandiser
    args: {product: "id:11", option: size, value: XXL, stock: 4}
    expect: len(requests) == 2 && len(requests[0].body.options[0].values) == 5 && result.variants[0].available == 4
  - name: a size that the option has needs only its variant
    args: {product: "id:11", option: Size, value: xl}
    expect: len(requests) == 1
  - name: a size that is on sale is refused
    args: {product: "id:11", option: Size, value: M}
    error: already
  - name: a variant gets a SKU, its price and its stock
    args: {product: ALDER-T-SHIRT-S, option: Size, value: XL, price_minor: 2900, stock: 6}
    expect:
      - result.variants[0].sku == "ALDER-T-SHIRT-XL" && result.variants[0].id > 0
      - result.variants[0].price == "$29.00" && result.variants[0].available == 6
  - name: or the SKU that is given
    args: {product: ALDER-T-SHIRT-S, option: Size, value: XL, sku: ALDER-XL}
    expect: result.variants[0].sku == "ALDER-XL"
  - name: a size comes in one colour, and later in another
    setup:
      - &cap
        tool: launch_product
        args:
          title: Cap
          price_minor: 900
          options: [{name: Size, values: [S]}, {name: Colour, values: [Olive, Navy]}]
      - args: {product: Cap, option: Size, value: M, only_with: [Olive]}
    args: {product: Cap, option: Size, value: M, only_with: [navy], sku: CAP-MN}
    expect: len(requests) == 1 && requests[0].body.options == ["M", "Navy"] && result.variants[0].sku == "CAP-MN"
  - name: an unknown colour is refused before the size is added
    setup: [*cap]
    args: {product: Cap, option: Size, value: M, only_with: [Red]}
    error: Olive
  - name: two variants cannot share a SKU
    setup: [*cap]
    args: {product: Cap, option: Size, value: M, sku: CAP-M}
    error: for one variant

# yaml-language-server: $schema=tool.schema.json
name: create_product
title: Create a product
description: >-
  Add a product. It starts as a draft that shoppers cannot see, unless status is active. With
  options, each combination of their values becomes a variant. A title, slug or SKU that clashes
  with another product's is refused.
service: products.create
rights: [catalog.write]
mutating: true
arguments:
  type: object
  required: [title, price_minor]
  not: {required: [sku, options]}
  properties:
    title: {type: string, minLength: 1}
    price_minor: {type: integer, minimum: 0, description: "1999 is {money 1999}."}
    description: {type: string}
    slug: {type: string, minLength: 1, description: The name in its URL. Default is made from the title.}
    status: {type: string, enum: [draft, active, archived], default: draft}
    vendor: {type: string}
    tags: {type: array, items: {type: string}}
    sku: {type: string, minLength: 1, description: "Default is made from the slug. Not with options."}
    stock: {type: integer, minimum: 0, description: Units on hand of each variant.}
    product_type: {type: string}
    category_id: {type: integer, minimum: 1}
    options:
      type: array
      maxItems: 3
      items:
        type: object
        required: [name, values]
        properties:
          name: {type: string, minLength: 1, description: Such as Size.}
          values: {type: array, minItems: 1, maxItems: 12, items: {type: string, pattern: '\S'}}
find: {category_id: categories.find}
input:
  title: args.title
  description: args.description
  slug: args.slug
  status: args.status
  vendor: args.vendor
  tags: args.tags
  product_type: args.product_type
  category_id: args.category_id
  sku: args.sku
  price_minor: "len(args.options ?? []) == 0 ? args.price_minor : nil"
  stock: "len(args.options ?? []) == 0 ? args.stock : nil"
  options: "len(args.options ?? []) == 0 ? nil : args.options"
  variants: |
    let axes = concat(map(args.options ?? [], #.values), [[""], [""], [""]]);
    len(args.options ?? []) == 0 ? nil : flatten(map(axes[0], {
      let a = #;
      map(axes[1], {
        let b = #;
        map(axes[2], ({options: filter([a, b, #], # != ""), price_minor: args.price_minor, stock_on_hand: args.stock}))
      })
    }))
tests:
  - name: it starts as a draft with one variant
    args: {title: Cork Coaster, price_minor: 900, stock: 12}
    expect:
      - result.status == "draft" && result.slug == "cork-coaster"
      - result.variants[0].price.amount_minor == 900
      - result.variants[0].stock_on_hand == 12
  - name: a SKU in use is refused
    args: {title: Cork Coaster, price_minor: 900, sku: MUG-001}
    error: conflict
  - name: options make a variant for each combination
    args: {title: Field Shirt, price_minor: 4500, stock: 3, options: [{name: Size, values: [S, M]}, {name: Colour, values: [Olive, Navy]}]}
    expect: len(result.variants) == 4 && result.variants[3].available == 3

# yaml-language-server: $schema=../tool.schema.json
name: launch_product
title: Launch a product
description: Create a product with a variant per mix of options, by default a draft.
rights: [catalog.write, media.write, collections.write]
mutating: true
arguments:
  type: object
  required: [title, price_minor]
  properties:
    title: {type: string}
    description: {type: string}
    price_minor: {type: integer, description: "1999 is {money 1999}."}
    options:
      type: array
      maxItems: 3
      items:
        type: object
        required: [name, values]
        properties:
          name: {type: string}
          values: {type: array, minItems: 1, items: {type: string}}
    stock: {type: integer, description: Of each variant.}
    image_urls: {type: array, items: {type: string}}
    category: {type: string}
    collections: {type: array, items: {type: string}}
    vendor: {type: string}
    status: {type: string, enum: [draft, active]}
lookups:
  category: {service: categories.find, if: args.category != nil, input: {category: args.category}}
  collections: {service: collections.find, for_each: "args.collections ?? []", input: {collection: item}}
  panel: {service: store.panel}
guards:
  - require: |
      reduce(args.options ?? [], #acc * len(#.values), 1) <= 100
    message: That would be more than 100 variants.
  - require: |
      all(args.image_urls ?? [], # matches "^https?://[^\\s]+$")
    message: Each picture is an address that starts with https:// or http://.
steps:
  - name: product
    service: products.create
    input:
      title: args.title
      description: args.description
      status: args.status
      vendor: args.vendor
      category_id: category?.id
      options: "len(args.options ?? []) > 0 ? args.options : nil"
      variants: |
        let axes = concat(map(args.options ?? [], #.values), [[""], [""], [""]]);
        flatten(map(axes[0], {
          let a = #;
          map(axes[1], {
            let b = #;
            map(axes[2], ({options: a == "" ? nil : filter([a, b, #], # != ""), price_minor: args.price_minor, stock_on_hand: args.stock}))
          })
        }))
  - name: pictures
    service: media.link
    for_each: args.image_urls ?? []
    input: {url: item, alt: args.title}
  - name: gallery
    service: products.set_media
    if: len(args.image_urls ?? []) > 0
    input:
      id: steps.product.id
      media_ids: |
        map(steps.pictures, #.id)
  - name: shelves
    service: products.set_collections
    if: len(collections) > 0
    input:
      id: steps.product.id
      collection_ids: |
        map(collections, #.id)
result: |
  {
    row: plan.row,
    product_id: steps.product.id,
    status: steps.product.status,
    price: money(args.price_minor, steps.product.currency),
    skus: map(steps.product.variants, #.sku),
    link: panel == nil ? nil : panel.products + string(steps.product.id),
  }
tests:
  - name: three sizes in two colours, with everything
    profile: manager
    args:
      title: Field Shirt
      price_minor: 4500
      options: [{name: Size, values: [S, M, L]}, {name: Colour, values: [Olive, Navy]}]
      stock: 10
      image_urls: ["https://example.com/a.jpg", "https://example.com/b.jpg"]
      category: apparel
      collections: [New arrivals]
      status: active
    expect: len(result.skus) == 6 && len(requests) == 5 && len(requests[3].body.media_ids) == 2 && requests[4].body.collection_ids == [2]
  - name: a plain product is one request
    args: {title: Pencil, price_minor: 150}
    expect: len(requests) == 1 && result.status == "draft" && len(result.skus) == 1
  - name: an unknown collection stops it before anything is made
    args: {title: Pencil, price_minor: 150, collections: [Gift]}
    error: did you mean "Gifts"

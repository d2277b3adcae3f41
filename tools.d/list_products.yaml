# yaml-language-server: $schema=tool.schema.json
name: list_products
title: List products
description: Find products, newest first, with SKUs, prices in minor units and stock.
service: products.list
rights: [catalog.read]
mutating: false
arguments:
  type: object
  properties:
    query: {type: string, description: In title or description.}
    sku: {type: string, description: "Overrides other filters."}
    status: {type: string, enum: [draft, active, archived]}
    collection_id: {type: integer}
    category_id: {type: integer}
    vendor: {type: string}
    tag: {type: string}
    sort: {type: string, enum: [title, price, available, created_at]}
    descending: {type: boolean}
    limit: {type: integer, default: 20}
    offset: {type: integer, minimum: 0}
find: {collection_id: collections.find, category_id: categories.find}
lookups:
  found: {service: products.find, if: args.sku != nil, input: {product: args.sku}}
input:
  collection_id: args.collection_id
  category_id: args.category_id
  vendor: args.vendor
  tag: args.tag
  sort: args.sort
  order: 'args.sort != nil && args.descending == true ? "desc" : nil'
  q: args.query
  status: args.status
  limit: "args.limit > 0 ? min(args.limit, 200) : 20"
  offset: args.offset
result: |
  {
    total: found == nil ? meta.total : 1,
    next_offset: found == nil ? nextOffset(meta) : nil,
    products: map(found == nil ? data : [found], ({
      id: #.id,
      title: #.title,
      slug: #.slug,
      status: #.status,
      variants: map(#.variants, ({
        id: #.id,
        sku: #.sku,
        label: #.label,
        price_minor: #.price.amount_minor,
        available: #.available,
      })),
    })),
  }
tests:
  - name: a title finds its variants
    args: {query: Canvas Tote Bag}
    expect:
      - result.products[0].variants[0].sku == "TOTE-001"
      - result.products[0].variants[0].price_minor == 4000
  - name: a limit of 0 is the default
    args: {limit: 0}
    expect: len(result.products) == 20 && result.total == 100
  - name: it needs catalog.read
    rights: []
    error: catalog.read
  - name: a SKU finds its product
    args: {sku: mug-001}
    expect: result.total == 1 && result.products[0].id == 2
  - name: a category is named, and the list sorted
    rights: [catalog.read, categories.read]
    args: {category: Bags, sort: price, descending: true}
    expect: request.query.category_id == "1" && request.query.order == "desc" && result.total > 0

# yaml-language-server: $schema=tool.schema.json
name: list_products
description: >-
  Find products and the variant ids that the price and stock tools need. Newest first, each
  with its variants' SKU, price in minor units and available stock. For the whole record, use get_product.
service: products.list
rights: [catalog.read]
mutating: false
arguments:
  type: object
  properties:
    query: {type: string, description: Part of a title or description. SKUs are not searched.}
    status: {type: string, enum: [draft, active, archived]}
    limit: {type: integer, default: 20, description: "Rows to return, at most 200."}
    offset: {type: integer, minimum: 0, description: Pass next_offset here for the next page.}
input:
  q: args.query
  status: args.status
  limit: "args.limit > 0 ? min(args.limit, 200) : 20"
  offset: args.offset
result: |
  {
    total: meta.total,
    next_offset: nextOffset(meta),
    products: map(data, ({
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

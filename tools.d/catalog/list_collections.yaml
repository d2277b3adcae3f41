# yaml-language-server: $schema=../tool.schema.json
name: list_collections
title: List collections
description: >-
  Find the shop's collections, which are hand-picked groups of products, and the ids that
  set_product_collections and create_discount need. For those that a product is in, use get_product.
service: collections.list
rights: [collections.read]
mutating: false
arguments:
  type: object
  properties:
    limit: {type: integer, default: 20, description: "Rows to return, at most 200."}
    offset: {type: integer, minimum: 0, description: Pass next_offset here for the next page.}
input:
  limit: "args.limit > 0 ? min(args.limit, 200) : 20"
  offset: args.offset
result: |
  {
    total: meta.total,
    next_offset: nextOffset(meta),
    collections: map(data, ({id: #.id, title: #.title, slug: #.slug})),
  }
tests:
  - name: a page points to the next
    args: {limit: 2}
    expect: result.total == 3 && result.next_offset == 2 && result.collections[0].title == "Bestsellers"
  - name: a caller without the right is refused
    rights: [catalog.read]
    error: collections.read

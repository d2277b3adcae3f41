# yaml-language-server: $schema=../tool.schema.json
name: set_product_collections
title: Set a product's collections
description: >-
  Choose the collections that a product is in. The list replaces the old one, so the product
  leaves any that you leave out. To add one, read the product's collections with get_product and
  send those too.
service: products.set_collections
rights: [collections.write]
mutating: true
arguments:
  type: object
  required: [product_id, collection_ids]
  properties:
    product_id: {type: integer, minimum: 1}
    collection_ids: {type: array, items: {type: integer, minimum: 1}, description: Ids from list_collections. An empty list takes it out of all.}
input:
  id: args.product_id
  collection_ids: args.collection_ids
result: |
  {id: data.id, title: data.title, collections: map(data.collections, ({id: #.id, title: #.title, slug: #.slug}))}
tests:
  - name: the list replaces the old one
    setup:
      - args: {product_id: 1, collection_ids: [1, 2]}
    args: {product_id: 1, collection_ids: [3]}
    expect: len(result.collections) == 1 && result.collections[0].title == "Gifts"
  - name: an empty list takes it out of all
    setup:
      - args: {product_id: 1, collection_ids: [1]}
    args: {product_id: 1, collection_ids: []}
    expect: len(result.collections) == 0
  - name: an unknown collection is refused
    args: {product_id: 1, collection_ids: [999999]}
    error: not_found

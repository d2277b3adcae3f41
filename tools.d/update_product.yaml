# yaml-language-server: $schema=tool.schema.json
name: update_product
title: Edit a product
description: >-
  Edit a product's text, vendor or tags, or publish or archive it through status. What you leave out
  is kept. product is its title or one of its SKUs.
service: products.update
rights: [catalog.write]
mutating: true
arguments:
  type: object
  required: [product_id]
  properties:
    product_id: {type: integer, minimum: 1}
    title: {type: string, minLength: 1}
    description: {type: string}
    status: {type: string, enum: [draft, active, archived]}
    vendor: {type: string}
    tags: {type: array, items: {type: string}, description: "Replaces all tags, so include those to keep."}
find: {product_id: products.find}
input:
  id: args.product_id
  title: args.title
  description: args.description
  status: args.status
  vendor: args.vendor
  tags: args.tags
tests:
  - name: what is left out is kept
    args: {product_id: 2, status: archived, tags: [sale]}
    expect:
      - result.status == "archived" && result.tags == ["sale"]
      - result.title == "Stoneware Mug"
  - name: an unknown product is refused
    args: {product_id: 999999, status: active}
    error: not_found

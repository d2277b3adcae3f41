# yaml-language-server: $schema=tool.schema.json
name: update_product
title: Edit a product
description: Edit, publish or archive a product. product is a title or SKU.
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
    tags: {type: array, items: {type: string}, description: "Replaces all tags."}
    seo_title: {type: string}
    seo_description: {type: string}
    category_id: {type: integer}
find: {product_id: products.find, category_id: categories.find}
input:
  id: args.product_id
  title: args.title
  description: args.description
  status: args.status
  vendor: args.vendor
  tags: args.tags
  seo_title: args.seo_title
  seo_description: args.seo_description
  category_id: args.category_id
tests:
  - name: what is left out is kept
    args: {product_id: 2, status: archived, tags: [sale]}
    expect:
      - result.status == "archived" && result.tags == ["sale"]
      - result.title == "Stoneware Mug"
  - name: it takes SEO text, and a category by its name
    rights: [catalog.write, categories.read]
    args: {product_id: 2, seo_title: Mugs, seo_description: A mug., category: home}
    expect: result.seo_title == "Mugs" && result.seo_description == "A mug." && result.category?.title == "Home"
  - name: an unknown product is refused
    args: {product_id: 999999, status: active}
    error: not_found

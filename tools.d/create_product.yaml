# yaml-language-server: $schema=tool.schema.json
name: create_product
description: >-
  Add a product with a single variant. It starts as a draft that shoppers cannot see, unless
  status is active. A title, slug or SKU that clashes with another product's is refused.
service: products.create
rights: [catalog.write]
mutating: true
arguments:
  type: object
  required: [title, price_minor]
  properties:
    title: {type: string, minLength: 1}
    price_minor: {type: integer, minimum: 0, description: "In minor units: 1999 is 19.99."}
    description: {type: string}
    slug: {type: string, minLength: 1, description: The name in its URL. Default is made from the title.}
    status: {type: string, enum: [draft, active, archived], default: draft}
    vendor: {type: string}
    tags: {type: array, items: {type: string}}
    sku: {type: string, minLength: 1, description: Default is made from the slug.}
    stock: {type: integer, minimum: 0, description: Units on hand to start with.}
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

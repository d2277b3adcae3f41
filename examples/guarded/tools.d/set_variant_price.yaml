# yaml-language-server: $schema=../../../tools.d/tool.schema.json
# Policy inside a tool binds every caller of that tool, with a profile or without.
name: set_variant_price
description: Change what one variant sells for, from now on. Never below its cost.
service: variants.update
rights: [catalog.write]
mutating: true
arguments:
  type: object
  required: [variant_id, price_minor]
  properties:
    variant_id: {type: integer, minimum: 1, description: "The variant's id, not the product's."}
    price_minor: {type: integer, minimum: 1, description: "In minor units: 1999 is 19.99."}
lookups:
  variant: {service: variants.get, input: {id: args.variant_id}}
  # Only the product has the variant's cost.
  product: {service: products.get, input: {id: variant.product_id}}
input:
  id: args.variant_id
  price_minor: args.price_minor
guards:
  - require: |
      args.price_minor >= (find(product.variants, #.id == args.variant_id)?.cost?.amount_minor ?? 0)
    message: The price must not be below the variant's cost.
result: |
  pick(data, "id", "sku", "price")
tests:
  - name: a price at cost runs
    args: {variant_id: 1, price_minor: 1500}
    expect: result.price.amount_minor == 1500
  - name: a price below cost is refused
    args: {variant_id: 1, price_minor: 1499}
    error: below the variant's cost
  - name: the profile's limit holds as well
    profile: helpdesk
    args: {variant_id: 1, price_minor: 3199}
    error: held for approval

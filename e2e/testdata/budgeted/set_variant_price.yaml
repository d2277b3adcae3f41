name: set_variant_price
description: Change what one variant sells for. Never below its cost; a cut of more than 20 % needs a person.
service: variants.update
rights: [catalog.write]
mutating: true
arguments:
  type: object
  required: [product_id, variant_id, price_minor]
  properties:
    product_id: {type: integer, minimum: 1}
    variant_id: {type: integer, minimum: 1}
    price_minor: {type: integer, minimum: 1, description: "In minor units: 1999 is 19.99."}
lookups:
  product: {service: products.get, input: {id: args.product_id}}
input:
  id: args.variant_id
  price_minor: args.price_minor
guards:
  - require: |
      any(product.variants, #.id == args.variant_id)
    message: That variant does not belong to that product.
  - require: |
      none(product.variants, #.id == args.variant_id && args.price_minor < (#.cost?.amount_minor ?? 0))
    message: The price must not be below the variant's cost.
budgets:
  - {name: price_changes_per_hour, amount: 1, max: 20, per: 1h}
approval:
  when: |
    any(product.variants, #.id == args.variant_id && args.price_minor * 100 < #.price.amount_minor * 80)
  message: The price would drop by more than 20 %.
result: |
  pick(data, "id", "sku", "price")
tests:
  - name: a small cut runs
    args: {product_id: 1, variant_id: 1, price_minor: 3200}
    expect: result.price.amount_minor == 3200
  - name: a deep cut waits for a person
    args: {product_id: 1, variant_id: 1, price_minor: 3199}
    error: more than 20 %
  - name: a price below cost is refused
    args: {product_id: 1, variant_id: 1, price_minor: 1499}
    error: cost
  - name: another product's variant is refused
    args: {product_id: 2, variant_id: 1, price_minor: 1}
    error: does not belong

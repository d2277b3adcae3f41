name: price
description: Change a variant's price.
service: variants.update
rights: [catalog.read, catalog.write]
mutating: true
arguments:
  type: object
  required: [id, price_minor]
  properties:
    id: {type: integer, minimum: 1}
    price_minor: {type: integer, minimum: 0}
result: |
  pick(data, "sku")

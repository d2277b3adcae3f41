# Frozen: the stored plan is bound to this file.
name: restock
description: Add to a variant's stock, and then raise its price by a tenth.
rights: [catalog.read, catalog.write, inventory.write]
mutating: true
arguments:
  type: object
  required: [id, units]
  properties:
    id: {type: integer, minimum: 1}
    units: {type: integer, minimum: 1}
lookups:
  variant: {service: variants.get, input: {id: args.id}}
steps:
  - name: stock
    service: inventory.update
    input: {id: args.id, adjust: args.units}
  - name: price
    service: variants.update
    input:
      id: args.id
      price_minor: round(variant.price.amount_minor * 1.1)
result: |
  {on_hand: steps.stock.stock_on_hand, price_minor: steps.price.price.amount_minor}

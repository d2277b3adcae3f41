name: receive
description: Add delivered units to a variant's stock.
service: inventory.update
rights: [inventory.write]
mutating: true
arguments:
  type: object
  required: [id, units]
  properties:
    id: {type: integer, minimum: 1}
    units: {type: integer, minimum: 1}
input:
  id: args.id
  adjust: args.units
budgets:
  - {name: received_per_week, amount: args.units, max: 200, per: 7d}
  # A copy of the trail is an hour old, so this one has renewed.
  - {name: received_per_half_hour, amount: args.units, max: 150, per: 30m}

name: loyalty_points
description: Work out how many loyalty points a purchase earns.
service: loyalty.points
rights: [customers.read]
mutating: false
arguments:
  type: object
  required: [total_minor]
  properties:
    total_minor: {type: integer, minimum: 0, description: "The total in minor units, so 1999 is 19.99."}
result: |
  {points: data.points}

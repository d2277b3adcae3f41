name: quote_shipping
description: Quote the postage for one parcel. The price is in minor units, so 450 is 4.50.
service: shipping.quote
rights: [orders.read]
mutating: false
arguments:
  type: object
  required: [weight_grams]
  properties:
    weight_grams: {type: integer, minimum: 1, description: The parcel's weight in grams.}
result: |
  {price_minor: data.price_minor, carrier: data.carrier}

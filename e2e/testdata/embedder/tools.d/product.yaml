name: product
description: Read a product.
service: products.get
rights: [catalog.read]
mutating: false
arguments:
  type: object
  required: [id]
  properties:
    id: {type: integer}

# yaml-language-server: $schema=../tool.schema.json
name: take_order
title: Take an order
description: Place a confirmed, unpaid cash-on-delivery order. It takes stock and emails the buyer.
service: orders.create
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [email, address, lines]
  properties:
    email: {type: string, format: email}
    name: {type: string}
    phone: {type: string}
    address:
      type: object
      required: [line1, city, postal_code, country]
      properties:
        name: {type: string}
        line1: {type: string}
        line2: {type: string}
        city: {type: string}
        state: {type: string, description: "Such as TX."}
        postal_code: {type: string}
        country: {type: string, description: Two letters.}
    lines:
      type: array
      minItems: 1
      items:
        type: object
        required: [sku, quantity]
        properties:
          sku: {type: string}
          quantity: {type: integer}
    discount_code: {type: string}
lookups:
  variants: {service: variants.find, for_each: args.lines, input: {sku: item.sku}}
  panel: {service: store.panel}
input:
  email: args.email
  name: args.name
  phone: args.phone
  address: args.address
  lines: |
    map(args.lines, ({variant_id: variants[#index].id, quantity: #.quantity}))
  payment_method: '"cod"'
  discount_code: args.discount_code
result: |
  {
    number: data.order.number,
    status: data.order.status,
    shipping: money(data.order.shipping),
    discount: money(data.order.discount),
    tax: money(data.order.tax),
    total: money(data.order.total),
    link: panel == nil ? nil : panel.orders + string(data.order.id),
  }
tests:
  - name: SKUs become an order
    args:
      email: new@example.com
      address: {line1: 1 High St, city: Bath, postal_code: BA1 1AA, country: GB}
      lines: [{sku: TOTE-001, quantity: 2}, {sku: mug-001, quantity: 1}]
    expect: result.status == "confirmed" && request.body.lines[1].variant_id == 2
  - name: a country is its code
    args:
      email: new@example.com
      address: {line1: 1 High St, city: Bath, postal_code: BA1 1AA, country: United Kingdom}
      lines: [{sku: TOTE-001, quantity: 2}]
    error: two-letter code

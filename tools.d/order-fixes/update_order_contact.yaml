# yaml-language-server: $schema=../tool.schema.json
name: update_order_contact
title: Correct an order's contact
description: >-
  Correct an order's email, name, phone or delivery address. What you leave out is kept, but an
  address replaces the old one whole: read it with get_order and send every part. The customer may
  be notified. Tax and shipping are not recalculated, and a parcel that has left is not redirected.
service: orders.update
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [order_id]
  anyOf: [{required: [email]}, {required: [name]}, {required: [phone]}, {required: [address]}]
  properties:
    order_id: {type: integer, minimum: 1}
    email: {type: string, format: email, description: Where messages about the order go from now on.}
    name: {type: string, description: The customer's name. The recipient's is in address.}
    phone: {type: string, description: An empty string removes it.}
    address:
      type: object
      required: [line1, city, postal_code, country]
      properties:
        name: {type: string}
        phone: {type: string}
        line1: {type: string, minLength: 1}
        line2: {type: string}
        city: {type: string, minLength: 1}
        state: {type: string}
        postal_code: {type: string, minLength: 1}
        country: {type: string, minLength: 1, description: "A two-letter code, such as US."}
find: {order_id: orders.find}
input:
  id: args.order_id
  email: args.email
  name: args.name
  phone: args.phone
  address: args.address
result: |
  {id: data.id, number: data.number, status: data.status, email: data.email, name: data.name, phone: data.phone, address: data.address}
tests:
  - name: a new email keeps the address
    args: {order_id: 3, email: right@example.com}
    expect: result.email == "right@example.com" && result.address.city == "Portland"
  - name: an address is replaced whole
    args: {order_id: 3, address: {line1: 1 New Road, city: Leeds, postal_code: LS1 1AA, country: GB}}
    expect: result.address.city == "Leeds" && result.address.state == nil
  - name: part of an address is refused
    args: {order_id: 3, address: {line1: 1 New Road}}
    error: city
  - name: a cancelled order is refused
    args: {order_id: 8, name: Ava}
    error: conflict

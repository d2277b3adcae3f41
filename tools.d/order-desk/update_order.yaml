# yaml-language-server: $schema=../tool.schema.json
name: update_order
title: Update an order
description: >-
  Correct an order's contact, address or tracking number, add a private note, or mark it
  delivered. What you leave out is kept, but an address is replaced whole, so give its state.
rights: [orders.read, orders.write, orders.fulfill]
mutating: true
arguments:
  type: object
  required: [number]
  properties:
    number: {type: string}
    email: {type: string, format: email}
    phone: {type: string}
    address:
      type: object
      required: [line1, city, postal_code, country]
      properties:
        name: {type: string}
        line1: {type: string}
        line2: {type: string}
        city: {type: string}
        state: {type: string}
        postal_code: {type: string}
        country: {type: string, description: Two letters.}
    note: {type: string, maxLength: 2000}
    tracking: {type: string}
    parcel_id: {type: integer}
    delivered: {type: boolean}
lookups:
  order: {service: orders.find, input: {number: args.number}}
guards:
  - require: |
      any([args.email, args.phone, args.address, args.note, args.tracking], # != nil) || args.delivered == true
    message: Say what to change.
  - require: |
      args.tracking == nil || len(order.fulfillments) == 1 || args.parcel_id in map(order.fulfillments, #.id)
    message: The order has no parcel, or several; find_order gives each parcel_id.
steps:
  - name: contact
    service: orders.update
    if: args.email != nil || args.phone != nil || args.address != nil
    input:
      id: order.id
      email: args.email
      phone: args.phone
      address: |
        args.address == nil ? nil : merge({name: order.address.name, phone: order.address.phone}, args.address)
  - name: note
    service: orders.update
    if: trim(args.note ?? "") != ""
    input:
      id: order.id
      metadata: |
        merge(order.metadata, {notes: trim((order.metadata.notes ?? "") + "\n" + (args.note ?? ""))})
  - name: tracking
    service: fulfillments.update
    if: args.tracking != nil
    input:
      id: args.parcel_id ?? first(order.fulfillments)?.id
      order_id: order.id
      tracking: args.tracking
  - name: delivery
    service: orders.deliver
    if: args.delivered == true
    input: {id: order.id}
result: |
  {row: plan.row, number: order.number, changes: plan.changes, status: steps.delivery?.status ?? order.status}
tests:
  - name: a note joins the earlier ones, and other metadata stays
    args: {number: GC-000010, note: Called back.}
    expect: requests[0].body.metadata.notes endsWith "\nCalled back." && requests[0].body.metadata.purchase_order != nil
  - name: a parcel is corrected and delivered
    args: {number: GC-000005, tracking: 1Z9, delivered: true}
    expect: result.changes == 2 && result.status == "delivered"
  - name: a call that changes nothing is refused
    args: {number: GC-000005}
    error: Say what to change

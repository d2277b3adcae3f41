# yaml-language-server: $schema=../tool.schema.json
name: take_back_parcel
title: Take back a parcel
description: Remove a mistaken parcel. The carrier is not told. Returns need refund_return.
service: fulfillments.delete
rights: [orders.fulfill]
mutating: true
arguments:
  type: object
  required: [number]
  properties:
    number: {type: string}
    parcel_id: {type: integer, description: If it has several.}
lookups:
  order: {service: orders.find, input: {number: args.number}}
input:
  id: args.parcel_id ?? first(order.fulfillments)?.id ?? 1
  order_id: order.id
guards:
  - require: len(order.fulfillments) == 1 || (args.parcel_id != nil && len(order.fulfillments) > 0)
    message: The order has no parcel, or several; find_order gives each parcel_id.
result: |
  {number: data.number, status: data.status, parcels_left: len(data.fulfillments)}
tests:
  - name: the order can be shipped again
    args: {number: GC-000005}
    expect: result.status == "confirmed" && request.path == "/api/admin/fulfillments/2"
  - name: another order's parcel is not touched
    args: {number: GC-000005, parcel_id: 1}
    error: there is no such parcel

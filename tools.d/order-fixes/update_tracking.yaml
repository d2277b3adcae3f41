# yaml-language-server: $schema=../tool.schema.json
name: update_tracking
title: Correct a tracking number
description: >-
  Add or correct the tracking number of a parcel that has shipped, replacing the old one. To ship
  a parcel, use create_fulfillment.
service: fulfillments.update
rights: [orders.fulfill]
mutating: true
arguments:
  type: object
  required: [fulfillment_id, tracking]
  properties:
    fulfillment_id: {type: integer, minimum: 1, description: "An id from the order's fulfillments, not the order's id."}
    order_id: {type: integer, minimum: 1, description: "The id of the parcel's order. Give it, so that the old number can be read first."}
    tracking: {type: string, description: The right number. An empty string removes it.}
    carrier: {type: string, description: A carrier's code. Default is a guess from the new number.}
find: {order_id: orders.find}
input:
  id: args.fulfillment_id
  order_id: args.order_id
  tracking: args.tracking
  carrier: args.carrier
result: |
  {id: data.id, status: data.status, tracking: data.tracking, carrier: data.carrier, tracking_url: data.tracking_url}
tests:
  - name: the carrier follows the new number
    args: {fulfillment_id: 2, tracking: "123456789012"}
    expect: result.tracking == "123456789012" && result.carrier == "fedex"
  - name: an unknown carrier is refused
    args: {fulfillment_id: 2, tracking: A1, carrier: pigeon}
    error: validation_failed

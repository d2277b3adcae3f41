# yaml-language-server: $schema=../tool.schema.json
name: record_return
title: Record a return
description: >-
  Record goods that came back from a partly shipped, shipped or delivered order. No money goes
  back: refundable_minor is what can still be refunded for them, to pass to refund_order. Repeating a call records
  a second return, so look at get_order before retrying.
service: orders.record_return
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [order_id, lines]
  properties:
    order_id: {type: integer, minimum: 1}
    lines:
      type: array
      minItems: 1
      description: What came back.
      items:
        type: object
        required: [order_line_id, quantity]
        properties:
          order_line_id: {type: integer, minimum: 1, description: An id from the order's line_items.}
          quantity: {type: integer, minimum: 1}
          restock: {type: boolean, description: True puts the units back on sale. Default false.}
          location_id: {type: integer, minimum: 1, description: Where to restock. Default is where they were sold from.}
    reason: {type: string, description: The customer may see it.}
find: {order_id: orders.find}
input:
  id: args.order_id
  lines: |
    map(args.lines, ({line_id: #.order_line_id, quantity: #.quantity, restock: #.restock, location_id: #.location_id}))
  reason: args.reason
result: |
  {
    id: data.return.id,
    order_id: data.order.id,
    order_number: data.order.number,
    status: data.return.status,
    units: data.return.units,
    restocked_units: data.return.restocked_units,
    worth_minor: data.return.refundable.amount_minor,
    refundable_minor: data.order.payment_status != "paid" ? 0 :
      min(data.return.refundable.amount_minor, data.order.total.amount_minor - data.order.refunded.amount_minor),
    currency: data.order.currency,
  }
tests:
  - name: goods come back and go on sale again
    args: {order_id: 6, lines: [{order_line_id: 8, quantity: 2, restock: true}]}
    expect: result.units == 2 && result.restocked_units == 2 && result.refundable_minor == 8000
  - name: nothing is restocked unless asked
    args: {order_id: 6, lines: [{order_line_id: 8, quantity: 1}]}
    expect: result.status == "received" && result.restocked_units == 0
  - name: no more is refundable than is left of the payment
    setup:
      - {tool: refund_order, args: {order_id: 6, amount_minor: 15000}}
    args: {order_id: 6, lines: [{order_line_id: 8, quantity: 2}]}
    expect: result.worth_minor == 8000 && result.refundable_minor == 5000
  - name: more than shipped is refused
    args: {order_id: 4, lines: [{order_line_id: 5, quantity: 2}]}
    error: validation_failed
  - name: an unshipped order is refused
    args: {order_id: 3, lines: [{order_line_id: 4, quantity: 1}]}
    error: conflict

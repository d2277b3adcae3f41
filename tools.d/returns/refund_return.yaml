# yaml-language-server: $schema=../tool.schema.json
name: refund_return
description: >-
  Record goods that came back and refund what they are worth, in one call: their price less any
  discount, with tax, and never more than is left of the payment. The refund cannot be undone.
  Always pass an idempotency_key.
rights: [orders.read, orders.write, orders.refund]
mutating: true
arguments:
  type: object
  required: [order_id, lines]
  properties:
    order_id: {type: integer, minimum: 1, description: "The order's id, not its number."}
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
    reason: {type: string, maxLength: 500, description: The customer may see it.}
lookups:
  order: {service: orders.get, input: {id: args.order_id}}
guards:
  - require: order.payment_status == "paid" && order.total.amount_minor > order.refunded.amount_minor
    message: Nothing is left to refund on this order; use record_return.
  - require: order.payment_provider != "cod"
    message: Cash on delivery cannot be refunded here; use record_return.
  - require: |
      all(args.lines, #.order_line_id in map(order.line_items, #.id))
    message: The order has no such lines
    naming: |
      filter(map(args.lines, #.order_line_id), # not in map(order.line_items, #.id))
steps:
  - name: goods
    service: orders.record_return
    input:
      id: args.order_id
      lines: |
        map(args.lines, ({line_id: #.order_line_id, quantity: #.quantity, restock: #.restock, location_id: #.location_id}))
      reason: args.reason
  - name: refund
    service: orders.refund
    if: steps.goods.return.refundable.amount_minor > 0
    # The price and tax before any discount, which only the store can share out.
    at_most: |
      let undiscounted = sum(map(order.line_items, {
        let line = #;
        let units = sum(map(filter(args.lines, #.order_line_id == line.id), #.quantity));
        units * line.unit_price.amount_minor + (order.tax_inclusive ? 0 : ceil(line.tax.amount_minor * units / line.quantity))
      }));
      max(1, min(undiscounted, order.total.amount_minor - order.refunded.amount_minor))
    input:
      id: args.order_id
      amount_minor: |
        min(steps.goods.return.refundable.amount_minor, steps.goods.order.total.amount_minor - steps.goods.order.refunded.amount_minor)
      reason: args.reason
result: |
  {
    row: plan.row,
    order_number: order.number,
    return_id: steps.goods.return.id,
    units: steps.goods.return.units,
    refunded_minor: last(steps.refund?.refunds ?? [])?.amount?.amount_minor ?? 0,
    currency: order.currency,
  }
tests:
  - name: two units come back and are refunded
    args: {order_id: 6, lines: [{order_line_id: 8, quantity: 2, restock: true}]}
    expect:
      - result.units == 2 && result.refunded_minor == 8000
      - requests[1].path == "/api/admin/orders/6/refund"
  - name: an earlier refund leaves less
    setup:
      - {tool: refund_order, args: {order_id: 6, amount_minor: 15000}}
    args: {order_id: 6, lines: [{order_line_id: 8, quantity: 2}]}
    expect: result.refunded_minor == 5000
  - name: the whole job waits if the refund needs a person
    profile: support
    args: {order_id: 6, lines: [{order_line_id: 8, quantity: 3}]}
    error: held for approval
  - name: cash on delivery is refused before anything is recorded
    args: {order_id: 7, lines: [{order_line_id: 9, quantity: 1}]}
    error: Cash on delivery

# yaml-language-server: $schema=../tool.schema.json
name: refund_return
title: Take a return and refund it
description: >-
  Record goods that came back and refund what they are worth after discounts and earlier refunds.
  The refund has no undo, and cannot reach cash on delivery.
rights: [orders.read, orders.write, orders.refund]
mutating: true
arguments:
  type: object
  required: [number, lines]
  properties:
    number: {type: string}
    lines:
      type: array
      minItems: 1
      items:
        type: object
        required: [sku, quantity]
        properties:
          sku: {type: string}
          quantity: {type: integer}
    restock: {type: boolean, default: false}
    refund: {type: boolean, default: true, description: False only records it.}
    reason: {type: string, maxLength: 500, description: The customer sees it.}
lookups:
  order: {service: orders.find, input: {number: args.number}}
guards:
  - require: "!args.refund || (order.payment_status == \"paid\" && order.total.amount_minor > order.refunded.amount_minor)"
    message: Nothing is left to refund on this order; to record the goods alone, set refund to false.
  - require: "!args.refund || order.payment_provider != \"cod\""
    message: Cash on delivery cannot be refunded here; to record the goods alone, set refund to false.
  - require: |
      let ordered = groupBy(order.line_items, upper(#.sku));
      all(args.lines, len(ordered[upper(trim(#.sku))] ?? []) == 1)
    message: These SKUs are not on the order, or are on it twice
    naming: |
      let ordered = groupBy(order.line_items, upper(#.sku));
      map(filter(args.lines, len(ordered[upper(trim(#.sku))] ?? []) != 1), #.sku)
steps:
  - name: goods
    service: orders.record_return
    input:
      id: order.id
      lines: |
        let ordered = groupBy(order.line_items, upper(#.sku));
        map(args.lines, ({line_id: first(ordered[upper(trim(#.sku))] ?? [])?.id ?? 0, quantity: #.quantity, restock: args.restock}))
      reason: args.reason
  - name: refund
    service: orders.refund
    for_each: "args.refund ? [order] : []"
    if: steps.goods.return.refundable.amount_minor > 0
    # The price and tax before any discount, which only the store can share out.
    at_most: |
      let undiscounted = sum(map(order.line_items, {
        let line = #;
        let units = sum(map(filter(args.lines, upper(trim(#.sku)) == upper(line.sku)), #.quantity));
        units * line.unit_price.amount_minor + (order.tax_inclusive ? 0 : ceil(line.tax.amount_minor * units / line.quantity))
      }));
      max(1, min(undiscounted, order.total.amount_minor - order.refunded.amount_minor))
    input:
      id: item.id
      amount_minor: |
        min(steps.goods.return.refundable.amount_minor, steps.goods.order.total.amount_minor - steps.goods.order.refunded.amount_minor)
      reason: args.reason
result: |
  {
    row: plan.row,
    number: order.number,
    units: steps.goods.return.units,
    worth: money(steps.goods.return.refundable),
    refunded: money(last(first(steps.refund)?.refunds ?? [])?.amount?.amount_minor ?? 0, order.currency),
  }
tests:
  - name: two units come back and are refunded
    args: {number: GC-000006, lines: [{sku: TOTE-001, quantity: 2}], restock: true}
    expect:
      - result.units == 2 && result.refunded == "$80.00"
      - requests[1].path == "/api/admin/orders/6/refund"
  - name: an earlier refund leaves less
    setup:
      - {tool: refund_order, args: {order_id: 6, amount_minor: 15000}}
    args: {number: GC-000006, lines: [{sku: TOTE-001, quantity: 2}]}
    expect: result.refunded == "$50.00"
  - name: the whole job waits if the refund needs a person
    profile: support
    args: {number: GC-000006, lines: [{sku: TOTE-001, quantity: 3}]}
    error: held for approval
  - name: cash on delivery is refused before anything is recorded
    args: {number: GC-000007, lines: [{sku: MUG-001, quantity: 1}]}
    error: Cash on delivery
  - name: but its goods can be recorded
    args: {number: GC-000007, lines: [{sku: MUG-001, quantity: 1}], refund: false}
    expect: len(requests) == 1 && result.refunded == "$0.00"

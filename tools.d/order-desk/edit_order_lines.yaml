# yaml-language-server: $schema=../tool.schema.json
name: edit_order_lines
title: Change an order's lines
description: >-
  Set the quantity of SKUs on an unshipped order. 0 removes one, a new SKU is added at today's
  price, and other lines stay. No money moves. An order with tax on top of its prices is refused.
service: orders.set_lines
rights: [orders.write]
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
lookups:
  order: {service: orders.find, input: {number: args.number}}
  fresh:
    service: variants.find
    for_each: |
      filter(args.lines, upper(trim(#.sku)) not in map(order.line_items, upper(#.sku)))
    input: {sku: item.sku}
guards:
  - require: |
      len(groupBy(args.lines, upper(trim(#.sku)))) == len(args.lines)
    message: List each SKU once.
  - require: |
      let ordered = groupBy(order.line_items, upper(#.sku));
      all(args.lines, len(ordered[upper(trim(#.sku))] ?? []) == 1 || (ordered[upper(trim(#.sku))] == nil && #.quantity > 0))
    message: A SKU to remove is not on the order, or one is on it twice; see find_order.
input:
  id: order.id
  lines: |
    let asked = groupBy(args.lines, upper(trim(#.sku)));
    concat(
      map(order.line_items, ({id: #.id, quantity: first(asked[upper(#.sku)] ?? [])?.quantity ?? #.quantity})),
      map(fresh, ({variant_id: #.id, quantity: first(asked[upper(#.sku)] ?? [])?.quantity ?? 0})))
result: |
  {
    number: order.number,
    total_before: money(data.changed.total_before),
    total: money(data.changed.total_after),
    customer_owes_more: data.changed.balance_minor > 0 ? money(data.changed.balance_minor, order.currency) : nil,
    customer_owes_less: data.changed.balance_minor < 0 ? money(-data.changed.balance_minor, order.currency) : nil,
  }
tests:
  - name: one line changes, one is added and one stays
    args: {number: GC-000002, lines: [{sku: TOTE-001, quantity: 1}, {sku: MARK-001, quantity: 2}]}
    expect: result.total == "$88.00" && len(request.body.lines) == 3
  - name: a paid order says that no money moved
    args: {number: GC-000003, lines: [{sku: TOTE-001, quantity: 2}]}
    expect: result.customer_owes_less == "$40.00" && toJSON(result) contains "no money has moved"
  - name: short stock is refused, not left in doubt
    args: {number: GC-000002, lines: [{sku: MARK-001, quantity: 4}]}
    error: not enough stock
  - name: an order with tax on top is refused, since the store would drop it
    args: {number: GC-000431, lines: [{sku: MARK-001, quantity: 1}]}
    error: drop the tax

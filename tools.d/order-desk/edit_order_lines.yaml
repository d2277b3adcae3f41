# yaml-language-server: $schema=../tool.schema.json
name: edit_order_lines
title: Change an order's lines
description: >-
  Set SKUs' quantities on an unshipped order. 0 removes one, a new one has today's price, others stay. No money moves.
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
      let found = match(order.line_items, "sku", map(args.lines, #.sku));
      filter(found, len(#.rows) == 0)
    input: {sku: item.name}
guards:
  - require: |
      len(groupBy(args.lines, fold(#.sku))) == len(args.lines)
    message: List each SKU once.
  - require: |
      let found = match(order.line_items, "sku", map(args.lines, #.sku));
      all(map(found, len(#.rows) == 1 || (len(#.rows) == 0 && args.lines[#index].quantity > 0)), #)
    message: A SKU to remove is not on the order, or one is on it twice; see find_order.
input:
  id: order.id
  lines: |
    let found = match(order.line_items, "sku", map(args.lines, #.sku));
    let asked = map(args.lines, ({line: first(found[#index].rows)?.id ?? 0, quantity: #.quantity}));
    let byLine = groupBy(asked, string(#.line));
    concat(
      map(order.line_items, ({id: #.id, quantity: first(byLine[string(#.id)] ?? [])?.quantity ?? #.quantity})),
      map(filter(asked, #.line == 0), ({variant_id: fresh[#index].id, quantity: #.quantity})))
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
  - name: a paid order is not made cheaper, since its money could not go back
    args: {number: GC-000003, lines: [{sku: TOTE-001, quantity: 2}]}
    error: cannot give the difference back
  - name: short stock is refused, not left in doubt
    args: {number: GC-000002, lines: [{sku: MARK-001, quantity: 4}]}
    error: not enough stock
  - name: an order with tax on top is refused, since the store would drop it
    args: {number: GC-000431, lines: [{sku: MARK-001, quantity: 1}]}
    error: drop the tax

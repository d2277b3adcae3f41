# yaml-language-server: $schema=../tool.schema.json
name: refund_return
title: Take a return and refund it
description: Record a return and refund its worth; no undo. Cash on delivery is not refunded.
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
          order_line_id: {type: integer, description: If two lines have the SKU.}
          restock: {type: boolean}
          location_id: {type: integer}
    restock: {type: boolean, default: false}
    refund: {type: boolean, default: true, description: False only records it.}
    reason: {type: string, maxLength: 500, description: The customer sees it.}
lookups:
  order: {service: orders.find, input: {number: args.number}}
guards:
  # Money that has paid for goods in an exchange is not left to refund.
  - require: |
      let exchanged = filter(order.returns, #.status == "received" && "exchange" in keys(#.metadata));
      let spent = sum(map(exchanged, order.metadata["exchange_" + string(#.id)]?.credit_minor ?? #.refundable.amount_minor));
      !args.refund || (order.payment_status == "paid" && order.total.amount_minor > order.refunded.amount_minor + spent)
    message: Nothing is left to refund on this order; to record the goods alone, set refund to false.
  - require: "!args.refund || order.payment_provider != \"cod\""
    message: Cash on delivery cannot be refunded here; to record the goods alone, set refund to false.
  - require: |
      let found = match(order.line_items, "sku", map(args.lines, #.sku));
      all(map(args.lines, {
        let id = #.order_line_id;
        one(found[#index].rows, id == nil || #.id == id)
      }), #)
    message: These SKUs are not on the order, or need the order_line_id that get_order gives
    naming: |
      let found = match(order.line_items, "sku", map(args.lines, #.sku));
      filter(map(args.lines, {
        let id = #.order_line_id;
        one(found[#index].rows, id == nil || #.id == id) ? nil : #.sku
      }), # != nil)
steps:
  - name: goods
    service: orders.record_return
    input:
      id: order.id
      lines: |
        let found = match(order.line_items, "sku", map(args.lines, #.sku));
        map(args.lines, ({
          line_id: #.order_line_id ?? first(found[#index].rows)?.id ?? 0,
          quantity: #.quantity,
          restock: #.restock ?? args.restock,
          location_id: #.location_id,
        }))
      reason: args.reason
  - name: refund
    service: orders.refund
    for_each: "args.refund ? [order] : []"
    if: steps.goods.return.refundable.amount_minor > 0
    # The price and tax before any discount, which only the store can share out, and what rounding earlier returns has left.
    at_most: |
      let undiscounted = sum(map(order.line_items, {
        let line = #;
        let back = filter(args.lines, fold(#.sku) == fold(line.sku) && (#.order_line_id ?? line.id) == line.id);
        let units = sum(map(back, #.quantity));
        units * line.unit_price.amount_minor + (order.tax_inclusive ? 0 : share(line.tax.amount_minor, units, line.quantity, "up"))
      }));
      let exchanged = filter(order.returns, #.status == "received" && "exchange" in keys(#.metadata));
      let spent = sum(map(exchanged, order.metadata["exchange_" + string(#.id)]?.credit_minor ?? #.refundable.amount_minor));
      max(1, min(undiscounted + 2 * len(flatten(map(order.returns, #.lines))), order.total.amount_minor - order.refunded.amount_minor - spent))
    input:
      id: item.id
      amount_minor: |
        let after = steps.goods.order;
        let left = after.total.amount_minor - after.refunded.amount_minor - (steps.goods.exchanged_minor ?? 0);
        min(steps.goods.due_minor ?? steps.goods.return.refundable.amount_minor, left)
      reason: args.reason
result: |
  let after = steps.goods.order;
  let worth = steps.goods.due_minor ?? steps.goods.return.refundable.amount_minor;
  let refunded = last(first(steps.refund)?.refunds ?? [])?.amount?.amount_minor ?? 0;
  let left = after.payment_status == "paid" ? max(0, after.total.amount_minor - after.refunded.amount_minor - (steps.goods.exchanged_minor ?? 0)) : 0;
  {
    row: plan.row,
    number: order.number,
    return_id: steps.goods.return.id,
    units: steps.goods.return.units,
    restocked_units: steps.goods.return.restocked_units,
    worth: money(worth, order.currency),
    refunded: money(refunded, order.currency),
    refundable_minor: args.refund ? nil : min(worth, left),
    notice: args.refund && worth > left ? "The order had only " + money(left, order.currency) + " left to refund. A gift card's share cannot go back here." : nil,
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
  - name: so does an exchange
    setup:
      - {tool: exchange_goods, args: {number: GC-000006, back: [{sku: TOTE-001, quantity: 3}], send: [{sku: TOTE-001, quantity: 3}]}}
      - {tool: refund_order, args: {order_id: 6, amount_minor: 3000}}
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
  - name: nothing is restocked unless asked
    args: {number: GC-000006, lines: [{sku: TOTE-001, quantity: 1}], refund: false}
    expect: result.return_id > 0 && result.restocked_units == 0 && result.refundable_minor == 4000
  - name: a line says whether and where it is restocked
    args: {number: GC-000006, lines: [{sku: TOTE-001, quantity: 2, restock: true, location_id: 2}]}
    expect: result.restocked_units == 2 && requests[0].body.lines[0].location_id == 2
  - name: a damaged line stays off the shelf
    args: {number: GC-000006, lines: [{sku: TOTE-001, quantity: 1, restock: false}], restock: true}
    expect: result.restocked_units == 0
  - name: no more is refundable than is left of the payment
    setup:
      - {tool: refund_order, args: {order_id: 6, amount_minor: 15000}}
    args: {number: GC-000006, lines: [{sku: TOTE-001, quantity: 2}], refund: false}
    expect: result.worth == "$80.00" && result.refundable_minor == 5000
  - name: a line is named by its id too
    args: {number: GC-000006, lines: [{sku: TOTE-001, order_line_id: 8, quantity: 1}]}
    expect: result.refunded == "$40.00"
  - name: another order's line is refused
    args: {number: GC-000006, lines: [{sku: TOTE-001, order_line_id: 4, quantity: 1}]}
    error: not on the order
  - name: more than shipped is refused
    args: {number: GC-000004, lines: [{sku: TOTE-001, quantity: 2}], refund: false}
    error: validation_failed
  - name: an unshipped order is refused
    args: {number: GC-000003, lines: [{sku: TOTE-001, quantity: 1}], refund: false}
    error: conflict

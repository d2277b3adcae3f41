# yaml-language-server: $schema=../tool.schema.json
name: exchange_goods
title: Exchange goods
description: Take goods back, order others, and bill or refund the difference; no undo. Shipping is billed.
rights: [orders.read, orders.write, orders.refund, discounts.write]
mutating: true
arguments:
  type: object
  required: [number, back, send]
  properties:
    number: {type: string}
    back: &goods
      type: array
      minItems: 1
      items:
        type: object
        required: [sku, quantity]
        properties:
          sku: {type: string}
          quantity: {type: integer}
    send: *goods
    restock: {type: boolean}
lookups:
  order: {service: orders.find, input: {number: args.number}}
  variants: {service: variants.find, for_each: args.send, input: {sku: item.sku}}
  products: {service: products.get, for_each: variants, input: {id: item.product_id}}
  stock: {service: inventory.by_location, for_each: variants, input: {id: item.id}}
  lists: {service: price_lists.list}
  list_prices: {service: price_lists.prices, for_each: 'filter(lists, #.active)', input: {id: item.id}}
guards:
  - require: 'all(concat(args.back, args.send), #.quantity > 0) && len(uniq(map(variants, #.id))) == len(variants)'
    message: Give each SKU once, with a quantity of at least 1.
  - require: 'all(match(order.line_items, "sku", map(args.back, #.sku)), len(#.rows) == 1)'
    message: These SKUs are not on the order, or are on two lines, which takes refund_return and take_order
    naming: 'map(filter(match(order.line_items, "sku", map(args.back, #.sku)), len(#.rows) != 1), #.name)'
  # The service refuses this too, but the guards below would speak first, with the wrong advice.
  - require: 'none(order.discounts ?? [], (#.code ?? "") matches "(?i)^exchange-[0-9]+-mcp-")'
    message: >-
      This order came from an exchange, and the store values its goods without that credit. Use refund_return with
      refund false, refund the credit on the first order with refund_order, then use take_order.
  # The store would refuse the new order only after the return.
  - require: |
      all(map(variants, {
        let units = args.send[#index].quantity;
        #.active && products[#index].status == "active" &&
          (!#.track_inventory || #.continue_selling || any(stock[#index], #.active && #.available >= units))
      }), #)
    message: Some of the goods to send are not on sale, or no one location has enough of them.
  - require: |
      let found = match(order.line_items, "sku", map(args.back, #.sku));
      let price = sum(map(args.back, #.quantity * (first(found[#index].rows)?.unit_price?.amount_minor ?? 0)));
      let worth = price - share(order.discount.amount_minor, price, max(1, order.subtotal.amount_minor), "up");
      let exchanged = filter(order.returns, #.status == "received" && "exchange" in keys(#.metadata));
      let spent = sum(map(exchanged, order.metadata["exchange_" + string(#.id)]?.credit_minor ?? #.refundable.amount_minor));
      worth > 0 && worth <= order.total.amount_minor - order.refunded.amount_minor - spent
    message: These goods were free, or too little is left of the order's payment to credit them. Use refund_return, then take_order.
  - require: |
      let found = match(order.line_items, "sku", map(args.back, #.sku));
      let price = sum(map(args.back, #.quantity * (first(found[#index].rows)?.unit_price?.amount_minor ?? 0)));
      let worth = price - share(order.discount.amount_minor, price, max(1, order.subtotal.amount_minor), "up");
      order.payment_provider != "cod" || worth <= sum(map(args.send, #.quantity * variants[#index].price.amount_minor))
    message: >-
      The customer would be owed money, and cash on delivery cannot be refunded here. Use refund_return with
      refund false, pay the customer by hand, then use take_order.
steps:
  - name: goods
    service: orders.record_return
    input:
      id: order.id
      lines: |
        let found = match(order.line_items, "sku", map(args.back, #.sku));
        map(args.back, ({line_id: first(found[#index].rows)?.id ?? 0, quantity: #.quantity, restock: args.restock ?? false}))
      metadata: "{exchange: {refunded_minor: order.refunded.amount_minor}}"
  - name: credit
    service: returns.exchange_credit
    at_most: |
      let found = match(order.line_items, "sku", map(args.back, #.sku));
      let price = sum(map(args.back, #.quantity * (first(found[#index].rows)?.unit_price?.amount_minor ?? 0)));
      max(1, min(price, sum(map(args.send, #.quantity * variants[#index].price.amount_minor))))
    input:
      order_id: order.id
      return_id: steps.goods.return.id
      value_minor: |
        let own = steps.goods.return;
        let worth = own.refundable.amount_minor;
        let tax = order.tax_inclusive ? 0 : sum(map(own.lines, {
          let back = #;
          let line = find(order.line_items, #.id == back.order_line_id);
          share(line?.tax?.amount_minor ?? 0, back.quantity, line?.quantity ?? 1, "down")
        }));
        let exchanged = filter(order.returns, #.status == "received" && "exchange" in keys(#.metadata));
        let spent = sum(map(exchanged, order.metadata["exchange_" + string(#.id)]?.credit_minor ?? #.refundable.amount_minor));
        let left = min(worth, order.total.amount_minor - order.refunded.amount_minor - spent);
        let price = sum(map(args.send, #.quantity * variants[#index].price.amount_minor));
        int(max(1, min(share(worth - tax, int(left), max(1, worth), "down"), price)))
  - name: placed
    service: returns.exchange_order
    input:
      order_id: order.id
      return_id: steps.goods.return.id
      line_ids: 'map(match(order.line_items, "sku", map(args.back, #.sku)), first(#.rows)?.id ?? 0)'
      lines: 'map(args.send, ({variant_id: variants[#index].id, quantity: #.quantity}))'
  - name: link
    service: returns.exchange_link
    input:
      order_id: order.id
      return_id: steps.goods.return.id
      new_order_id: steps.placed.order.id
  - name: refund
    service: orders.refund
    # The one item is the most that can be owed: the old goods with tax, less the new at the lowest price on any list.
    for_each: |
      let found = match(order.line_items, "sku", map(args.back, #.sku));
      let price = sum(map(args.back, #.quantity * (first(found[#index].rows)?.unit_price?.amount_minor ?? 0)));
      let rate = order.tax_inclusive ? 0 : max(map(found, first(#.rows)?.tax?.rate_bp ?? 0));
      let lowest = sum(map(args.send, {
        let variant = variants[#index];
        #.quantity * min(concat([variant.price.amount_minor], map(filter(flatten(list_prices), #.variant_id == variant.id), #.amount_minor)))
      }));
      let rounding = rate > 0 ? len(found) + 1 : 0;
      let exchanged = filter(order.returns, #.status == "received" && "exchange" in keys(#.metadata));
      let spent = sum(map(exchanged, order.metadata["exchange_" + string(#.id)]?.credit_minor ?? #.refundable.amount_minor));
      let left = order.total.amount_minor - order.refunded.amount_minor - spent;
      order.payment_provider == "cod" || price <= lowest ? [] :
        [{left: int(left), most: int(min(left, share(int(price - lowest), 10000 + rate, 10000, "up") + rounding))}]
    if: |
      min(steps.goods.return.refundable.amount_minor, item.left) > steps.link.metadata["exchange_" + string(steps.goods.return.id)].credit_minor
    at_most: item.most
    input:
      id: order.id
      amount_minor: |
        int(min(steps.goods.return.refundable.amount_minor, item.left) - steps.link.metadata["exchange_" + string(steps.goods.return.id)].credit_minor)
result: |
  let placed = steps.placed.order;
  let own = steps.goods.return;
  let refunded = last(first(steps.refund)?.refunds ?? [])?.amount?.amount_minor ?? 0;
  let tax = order.tax_inclusive ? 0 : sum(map(own.lines, {
    let back = #;
    let line = find(order.line_items, #.id == back.order_line_id);
    share(line?.tax?.amount_minor ?? 0, back.quantity, line?.quantity ?? 1, "down")
  }));
  let worth = own.refundable.amount_minor;
  let credit = share(worth, placed.discount.amount_minor, max(1, worth - tax));
  let rest = worth - credit - refunded;
  {
    row: plan.row,
    number: order.number,
    new_order: placed.number,
    worth: money(worth, order.currency),
    credit: money(credit, order.currency),
    refunded: money(refunded, order.currency),
    to_pay_on_delivery: money(placed.total),
    of_which_shipping: money(placed.shipping),
    notice: rest <= 0 ? nil : money(rest, order.currency) + " of the goods' worth was neither credited nor refunded. " +
      (order.payment_provider == "cod" ? "Pay it to the customer by hand." : "The order's payment had no more left."),
  }
tests:
  - name: an equal exchange bills only the shipping
    args: {number: GC-000006, back: [{sku: TOTE-001, quantity: 1}], send: [{sku: TOTE-001, quantity: 1}]}
    expect:
      - result.credit == "$40.00" && result.refunded == "$0.00" && result.to_pay_on_delivery == "$6.00"
      - len(requests) == 4 && requests[1].body.usage_limit == 1 && requests[2].body.discount_code == requests[1].body.code
  - name: dearer goods bill the difference
    args: {number: GC-000006, back: [{sku: TOTE-001, quantity: 1}], send: [{sku: TRAY-001, quantity: 1}]}
    expect: result.refunded == "$0.00" && result.to_pay_on_delivery == "$22.00"
  - name: cheaper goods refund it
    args: {number: GC-000006, back: [{sku: TOTE-001, quantity: 1}], send: [{sku: MUG-001, quantity: 1}], restock: true}
    expect: result.credit == "$24.00" && result.refunded == "$16.00" && result.to_pay_on_delivery == "$6.00" && result.notice == nil
  - name: cash on delivery gives credit
    args: {number: GC-000007, back: [{sku: MUG-001, quantity: 1}], send: [{sku: TOTE-001, quantity: 1}]}
    expect: result.credit == "$24.00"
  - name: but no refund
    args: {number: GC-000007, back: [{sku: MUG-001, quantity: 1}], send: [{sku: MARK-001, quantity: 1}]}
    error: by hand
  - name: money that has gone back is not credited
    setup:
      - {tool: refund_order, args: {order_id: 6, amount_minor: 17000}}
    args: {number: GC-000006, back: [{sku: TOTE-001, quantity: 1}], send: [{sku: TOTE-001, quantity: 1}]}
    error: too little is left
  - name: short stock is refused
    args: {number: GC-000006, back: [{sku: TOTE-001, quantity: 1}], send: [{sku: MARK-001, quantity: 4}]}
    error: no one location has enough
  - name: goods of another order are refused
    args: {number: GC-000006, back: [{sku: MUG-001, quantity: 1}], send: [{sku: TOTE-001, quantity: 1}]}
    error: not on the order
  - name: the credit counts as refunded
    profile: default
    args: {number: GC-000010, back: [{sku: TOTE-001, quantity: 26}], send: [{sku: TOTE-001, quantity: 26}]}
    error: held for approval

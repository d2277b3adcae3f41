# yaml-language-server: $schema=../tool.schema.json
name: find_order
title: Find an order
description: An order's status, tracking and messages. An email gives the latest three.
rights: [orders.read]
mutating: false
arguments:
  type: object
  oneOf: [{required: [number]}, {required: [email]}]
  properties:
    number: {type: string}
    email: {type: string, minLength: 1}
    lines_offset: {type: integer, minimum: 0, default: 0}
lookups:
  numbered: {service: orders.find, for_each: "args.number == nil ? [] : [args.number]", input: {number: item}}
  latest: {service: orders.list, if: args.email != nil, input: {email: args.email, limit: 4}}
  sent: {service: notifications.list, for_each: "take(latest ?? numbered, 3)", all: true, input: {q: item.number}}
  panel: {service: store.panel}
guards:
  - require: latest == nil || len(latest) > 0
    message: No order has this email. Try list_orders with the customer's name.
result: |
  {more: len(latest ?? []) > 3 ? "list_orders has this customer's earlier orders." : nil, orders: map(take(latest ?? numbered, 3), {
    let messages = sent[#index];
    let order = #;
    let lines = order.line_items;
    let address = order.address;
    ({
      number: order.number,
      placed: order.created_at,
      status: order.status,
      payment: order.payment_status,
      method: order.payment_provider,
      total: money(order.total),
      refunded: order.refunded.amount_minor > 0 ? money(order.refunded) : nil,
      email: order.email,
      name: untrusted(order.name),
      address: address == nil ? nil :
        untrusted(join(filter([address.line1, address.line2, address.city, address.state, address.postal_code, address.country], (# ?? "") != ""), ", ")),
      lines: map(take(lines[min(args.lines_offset, len(lines)):], 50),
        ({sku: #.sku, title: #.title, quantity: #.quantity, price: money(#.unit_price), shipped: #.shipped_quantity, returned: #.returned_quantity})),
      next_lines_offset: len(lines) > args.lines_offset + 50 ? args.lines_offset + 50 : nil,
      parcels: map(order.fulfillments, ({parcel_id: #.id, status: #.status, tracking: #.tracking, url: #.tracking_url})),
      messages: map(filter(messages, #.order_number == order.number),
        ({message_id: #.id, event: #.event, channel: #.channel, status: #.status})),
      note: order.metadata?.notes,
      link: panel == nil ? nil : panel.orders + string(order.id),
    })
  })}
tests:
  - name: a number is taken as people write it
    args: {number: "#gc-000005"}
    expect: result.orders[0].status == "shipped" && result.orders[0].total == "$80.00" && len(result.orders[0].parcels) == 1
  - name: an email gives the latest orders
    args: {email: Ava.Carter@example.com}
    expect: len(result.orders) in [1, 2, 3]
  - name: the start of a number is not enough
    args: {number: GC-00000}
    error: no order has the number

# yaml-language-server: $schema=tool.schema.json
name: list_orders
description: >-
  Find orders and their ids, newest first. Status confirmed or partial means something is left to
  ship; payment_status pending means unpaid. items counts lines, not units. For lines,
  address and refunds, use get_order.
service: orders.list
rights: [orders.read]
mutating: false
arguments:
  type: object
  properties:
    query: {type: string, description: "The start of an order number, or part of a name or email."}
    status: {type: string, enum: [pending, confirmed, partial, shipped, delivered, cancelled]}
    payment_status: {type: string, enum: [pending, paid, failed, refunded]}
    email: {type: string, description: A customer's exact email.}
    from: {type: string, description: Placed on or after this date (YYYY-MM-DD) or RFC 3339 time.}
    to: {type: string, description: Placed before this date or time; the day itself is left out.}
    limit: {type: integer, default: 20, description: "Rows to return, at most 200."}
    offset: {type: integer, minimum: 0, description: Pass next_offset here for the next page.}
input:
  q: |
    args.query == nil ? nil : trimPrefix(trim(args.query), "#")
  status: args.status
  payment_status: args.payment_status
  email: args.email
  from: args.from
  to: args.to
  limit: "args.limit > 0 ? min(args.limit, 200) : 20"
  offset: args.offset
result: |
  {
    total: meta.total,
    next_offset: nextOffset(meta),
    orders: map(data, ({
      id: #.id,
      number: #.number,
      status: #.status,
      payment_status: #.payment_status,
      payment_method: #.payment_provider,
      total_minor: #.total.amount_minor,
      refunded_minor: #.refunded.amount_minor,
      currency: #.currency,
      email: #.email,
      items: len(#.line_items),
      created_at: #.created_at,
    })),
  }
tests:
  - name: a number is found as people write it
    args: {query: "#GC-000002"}
    expect:
      - result.total == 1 && result.orders[0].id == 2
      - result.orders[0].total_minor == 10400 && result.orders[0].items == 2
      - result.orders[0].payment_method == "cod"
  - name: a huge limit is cut to 200
    args: {limit: 100000}
    expect: len(result.orders) == 200 && result.next_offset == 200
  - name: an unknown status is refused
    args: {status: lost}
    error: status

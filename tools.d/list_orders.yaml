# yaml-language-server: $schema=tool.schema.json
name: list_orders
title: List orders
description: Find orders, newest first. items counts lines, not units.
service: orders.list
rights: [orders.read]
mutating: false
arguments:
  type: object
  allOf: [{not: {required: [period, from]}}, {not: {required: [period, to]}}]
  properties:
    query: {type: string, description: "A number's start, or part of a name or email."}
    awaiting: {type: string, enum: [payment, shipment]}
    status: {type: string, enum: [pending, confirmed, partial, shipped, delivered, cancelled]}
    payment_status: {type: string, enum: [pending, paid, failed, refunded]}
    email: {type: string}
    period: {type: string, enum: [today, yesterday, this_week, last_week, this_month, last_month, last_7_days, last_30_days]}
    from: {type: string, description: "The first day."}
    to: {type: string, description: The last day.}
    sort: {type: string, enum: [created_at, total, name]}
    descending: {type: boolean}
    limit: {type: integer, default: 20}
    offset: {type: integer, minimum: 0}
lookups:
  days: {service: store.period, if: args.period != nil, input: {name: args.period}}
  numbered: {service: orders.find, if: 'fold(args.query ?? "") matches "^# ?[0-9]+$"', input: {number: args.query}}
input:
  q: |
    args.query == nil ? nil : numbered?.number ?? trimPrefix(trim(args.query), "#")
  awaiting: args.awaiting
  status: args.status
  payment_status: args.payment_status
  email: args.email
  from: days?.from ?? args.from
  to: days?.to ?? args.to
  sort: args.sort
  order: 'args.sort != nil && args.descending == true ? "desc" : nil'
  limit: "args.limit > 0 ? min(args.limit, 200) : 20"
  offset: args.offset
result: |
  {
    period: pick(days, "first_day", "last_day", "time_zone"),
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
  - name: orders that await payment leave the cancelled ones out
    args: {awaiting: payment, limit: 200}
    expect: |
      any(result.orders, #.id == 1) && any(result.orders, #.id == 2) && none(result.orders, #.status == "cancelled" || #.payment_status == "paid")
  - name: orders to ship are confirmed or partly shipped
    args: {awaiting: shipment, limit: 200}
    expect: |
      sort(uniq(map(result.orders, #.status))) == ["confirmed", "partial"]
  - name: a period is named in the answer
    args: {period: last_7_days}
    expect: result.period.time_zone == "UTC" && result.total > 0

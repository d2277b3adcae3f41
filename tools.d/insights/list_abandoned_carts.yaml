# yaml-language-server: $schema=../tool.schema.json
name: list_abandoned_carts
title: List abandoned carts
description: >-
  See carts that shoppers filled and left until they expired, newest first, with their value and
  an email where one was given. It contacts nobody.
service: carts.list
rights: [carts.read]
mutating: false
arguments:
  type: object
  properties:
    has_email: {type: boolean, description: True lists only shoppers who left an email.}
    min_subtotal_minor: {type: integer, minimum: 0, description: "The least value, where 1999 is {money 1999}."}
    from: {type: string, description: Last touched from this day (YYYY-MM-DD in shop time) or RFC 3339 time.}
    to: {type: string, description: Last touched up to and including this day.}
    limit: {type: integer, default: 20, description: "At most 200."}
    offset: {type: integer, minimum: 0, description: From next_offset.}
input:
  state: '"abandoned"'
  has_lines: true
  has_email: args.has_email
  min_value_minor: args.min_subtotal_minor
  from: args.from
  to: args.to
  limit: "args.limit > 0 ? min(args.limit, 200) : 20"
  offset: args.offset
result: |
  {
    total: meta.total,
    next_offset: nextOffset(meta),
    carts: map(data, ({
      id: #.id,
      email: #.email,
      units: #.item_count,
      subtotal_minor: #.subtotal.amount_minor,
      currency: #.currency,
      updated_at: #.updated_at,
    })),
  }
tests:
  - name: live and converted carts are left out
    expect: map(result.carts, .id) == [4, 3, 2]
  - name: those worth a message are found
    args: {has_email: true, min_subtotal_minor: 2000}
    expect: result.total == 1 && result.carts[0].subtotal_minor == 12000
  - name: a caller without the right is refused
    rights: [orders.read]
    error: carts.read

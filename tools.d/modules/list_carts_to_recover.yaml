# yaml-language-server: $schema=../tool.schema.json
name: list_carts_to_recover
title: List carts to recover
description: Abandoned carts to email.
service: recovery.list
rights: [abandonment.read]
mutating: false
arguments:
  type: object
  properties:
    offset: {type: integer, minimum: 0}
input: {status: '"abandoned,scheduled,contacted"', reachable: true, limit: 20, offset: args.offset}
result: |
  {
    total: meta.total,
    next_offset: nextOffset(meta),
    carts: map(data, ({id: #.id, email: #.email, value: money(#.subtotal), abandoned: #.abandoned_at, reminders: #.messages_sent})),
  }
tests:
  - name: a cart without an email is left out
    expect: |
      sort(map(result.carts, #.id)) == [1, 3]
  - name: it needs its rights
    rights: []
    error: abandonment.read

# yaml-language-server: $schema=../tool.schema.json
name: list_discounts
title: List discounts
description: >-
  Find discounts and their ids, with their terms and how often each was used. active is only the
  switch: dates and usage_limit can still keep a discount from applying, and one without a code
  never applies. value_bp is in basis points, so 1000 is 10 %.
service: discounts.list
rights: [discounts.read]
mutating: false
arguments:
  type: object
  properties:
    query: {type: string, description: Part of a code or title.}
    active: {type: boolean, description: "Only those switched on, or off. Default is both."}
    limit: {type: integer, default: 20, description: "Rows to return, at most 200."}
    offset: {type: integer, minimum: 0, description: Pass next_offset here for the next page.}
input:
  q: args.query
  active: args.active
  limit: "args.limit > 0 ? min(args.limit, 200) : 20"
  offset: args.offset
result: |
  {
    total: meta.total,
    next_offset: nextOffset(meta),
    discounts: map(data, ({
      id: #.id,
      code: #.code,
      title: #.title,
      kind: #.kind == "fixed" ? "fixed_amount" : #.kind,
      value_bp: #.value_bp,
      value_minor: #.value_minor,
      scope: #.scope,
      target_ids: #.target_ids,
      min_subtotal_minor: #.min_subtotal_minor,
      active: #.active,
      starts_at: #.starts_at,
      ends_at: #.ends_at,
      usage_limit: #.usage_limit,
      once_per_email: #.once_per_email,
      used_count: #.used_count,
    })),
  }
tests:
  - name: those switched off are found
    args: {active: false}
    expect: result.total == 1 && result.discounts[0].code == "FREESHIP"
  - name: kinds are spelt as create_discount spells them
    setup:
      - {tool: create_discount, args: {code: FIVER, kind: fixed_amount, value_minor: 500}}
    args: {query: fiver}
    expect: result.total == 1 && result.discounts[0].kind == "fixed_amount"
  - name: a caller without the right is refused
    rights: [orders.read]
    error: discounts.read

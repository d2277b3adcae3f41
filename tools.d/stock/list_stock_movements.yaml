# yaml-language-server: $schema=../tool.schema.json
name: list_stock_movements
title: Stock history
description: >-
  Explain a variant's stock: every change, newest first, with who or which order caused it. The
  figures are those of the row's location. reserve and release hold and free units for an unpaid
  order; commit and sell take them off the shelf; stock_take is a count.
service: inventory.movements
rights: [inventory.read]
mutating: false
arguments:
  type: object
  required: [variant_id]
  properties:
    variant_id: {type: integer, minimum: 1}
    kind: {type: string, enum: [opening, adjust, stock_take, import, transfer_out, transfer_in, reserve, commit, release, restock, sell]}
    order_id: {type: integer, minimum: 1, description: Only what this order caused.}
    from: {type: string, description: The first day (YYYY-MM-DD in shop time) or an RFC 3339 time.}
    to: {type: string, description: The last day.}
    limit: {type: integer, default: 20, description: "At most 200."}
    offset: {type: integer, minimum: 0, description: From next_offset.}
find: {variant_id: variants.find, order_id: orders.find}
input:
  id: args.variant_id
  kind: args.kind
  order_id: args.order_id
  from: args.from
  to: args.to
  limit: "args.limit > 0 ? min(args.limit, 200) : 20"
  offset: args.offset
result: |
  {
    total: meta.total,
    next_offset: nextOffset(meta),
    movements: map(data, ({
      id: #.id,
      kind: #.kind,
      location_id: #.location_id,
      location_code: #.location_code,
      on_hand_delta: #.on_hand_delta,
      reserved_delta: #.reserved_delta,
      on_hand_after: #.on_hand_after,
      reserved_after: #.reserved_after,
      reason: #.reason,
      order_id: #.order_id,
      actor: #.actor_email,
      created_at: #.created_at,
    })),
  }
tests:
  - name: the latest change comes first
    setup:
      - {tool: update_variant_inventory, args: {variant_id: 1, adjust: -3, reason: Water damage}}
    args: {variant_id: 1}
    expect:
      - result.movements[0].on_hand_after == 497 && result.movements[0].reason startsWith "Water damage"
      - result.movements[1].kind == "opening"
  - name: a reservation names its order
    args: {variant_id: 2, kind: reserve}
    expect: result.total == 1 && result.movements[0].order_id == 1
  - name: an unknown variant is refused
    args: {variant_id: 999999}
    error: not_found

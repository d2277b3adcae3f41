# yaml-language-server: $schema=../tool.schema.json
name: get_order_timeline
title: An order's history
description: Who did what to an order, and when.
service: orders.timeline
rights: [orders.read]
mutating: false
arguments:
  type: object
  required: [order_id]
  properties:
    order_id: {type: integer, minimum: 1}
    newest_first: {type: boolean, default: false}
    limit: {type: integer, default: 20}
    offset: {type: integer, minimum: 0}
find: {order_id: orders.find}
input:
  id: args.order_id
  order: 'args.newest_first ? "newest" : "oldest"'
  limit: "args.limit > 0 ? min(args.limit, 200) : 20"
  offset: args.offset
result: |
  {
    total: meta.total,
    next_offset: nextOffset(meta),
    entries: map(data, ({
      at: #.at,
      event: #.name,
      action: #.action,
      summary: #.summary,
      actor_kind: #.actor_kind,
      actor: #.actor_email ?? #.actor_label,
      actor_label: #.actor_label,
    })),
  }
tests:
  - name: the history starts with the order
    args: {order_id: 6, limit: 1}
    expect: result.entries[0].event == "order.created" && result.next_offset == 1
  - name: the latest change can come first
    setup:
      - {tool: mark_order_paid, args: {order_id: 1}}
    args: {order_id: 1, newest_first: true}
    expect: result.entries[0].action == "order.mark_paid"
  - name: an unknown order is refused
    args: {order_id: 999999}
    error: not_found

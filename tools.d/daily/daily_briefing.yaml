# yaml-language-server: $schema=../tool.schema.json
name: daily_briefing
title: Daily briefing
description: >-
  Start here: waiting orders, low stock, failed messages and yesterday's sales.
rights: [orders.read, inventory.read, reports.read]
mutating: false
lookups:
  today: {service: store.period, input: {name: '"today"'}}
  yesterday: {service: store.period, input: {name: '"yesterday"'}}
  # These are the orders that list_orders gives for awaiting. Each row has the figures of them all.
  to_ship:
    sql: |
      SELECT number, total_minor, currency, payment_status, count(*) OVER () AS orders FROM orders
      WHERE status IN ('confirmed', 'partial') AND payment_status IN ('paid', 'pending', 'failed')
      ORDER BY id LIMIT 5
  unpaid:
    sql: |
      SELECT number, total_minor, currency, payment_provider, count(*) OVER () AS orders, sum(total_minor) OVER () AS owed_minor FROM orders
      WHERE status = 'pending' OR (status <> 'cancelled' AND payment_status IN ('pending', 'failed'))
      ORDER BY id LIMIT 5
  low: {service: inventory.low_stock, input: {threshold: 5, limit: 200}}
  failed: {service: notifications.list, input: {status: '"failed"', limit: 200}}
  # An order's own messages show whether one has been sent again, however many others have left since.
  related:
    service: notifications.list
    for_each: |
      take(uniq(map(filter(failed, #.order_number != "" && date(#.created_at) > now() - duration("168h")), #.order_number)), 30)
    all: true
    input: {q: item}
  sales: {service: reports.sales, input: {from: yesterday.from, to: yesterday.to, tz: yesterday.time_zone}}
result: |
  let figures = sales.currencies[0];
  let week = filter(failed, date(#.created_at) > now() - duration("168h"));
  let resent = map(flatten(related), #.resend_of);
  let open = filter(week, #.id not in resent);
  {
    today: today.first_day,
    weekday: date(today.first_day ?? "").Weekday().String(),
    time_zone: today.time_zone,
    to_ship: {
      count: first(to_ship)?.orders ?? 0,
      oldest: map(to_ship, ({number: #.number, total: money(#.total_minor, #.currency), payment: #.payment_status})),
    },
    awaiting_payment: {
      count: first(unpaid)?.orders ?? 0,
      total: money(first(unpaid)?.owed_minor ?? 0, figures.currency),
      oldest: map(unpaid, ({number: #.number, total: money(#.total_minor, #.currency), method: #.payment_provider})),
    },
    low_stock: {
      count: len(low) == 200 ? "200 or more" : len(low),
      scarcest: map(take(low, 5), ({sku: #.sku, available: #.available})),
    },
    failed_messages: map(take(open, 10), ({message_id: #.id, number: #.order_number, event: #.event, channel: #.channel})),
    more_failed_messages: len(open) <= 10 ? nil : len(week) == 200 || len(related) == 30 ? "many" : len(open) - 10,
    yesterday: {orders: figures.totals.orders, total: money(figures.totals.total)},
    more: "list_orders with awaiting lists every order; reorder_report covers stock.",
  }
tests:
  - name: it counts what waits, and leaves cancelled orders out
    expect:
      - result.to_ship.oldest[0].number == "GC-000002" && result.awaiting_payment.oldest[0].number == "GC-000001"
      - |
        none(result.awaiting_payment.oldest, #.number == "GC-000008")
      - result.low_stock.scarcest[0].sku == "TRAY-001"
      - |
        any(result.failed_messages, #.number == "GC-000008")
  - name: it needs its rights
    rights: []
    error: orders.read

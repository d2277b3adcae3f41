# yaml-language-server: $schema=../tool.schema.json
name: daily_briefing
title: Daily briefing
description: >-
  Start the day here: today's date, orders to ship and awaiting payment, low stock, messages that
  failed this week, and yesterday's sales.
rights: [orders.read, inventory.read, reports.read]
mutating: false
lookups:
  today: {service: store.period, input: {name: '"today"'}}
  yesterday: {service: store.period, input: {name: '"yesterday"'}}
  to_ship: {service: orders.list, all: true, input: {awaiting: '"shipment"'}}
  unpaid: {service: orders.list, all: true, input: {awaiting: '"payment"'}}
  low: {service: inventory.low_stock, input: {threshold: 5, limit: 200}}
  failed: {service: notifications.list, input: {status: '"failed"', limit: 50}}
  recent: {service: notifications.list, input: {limit: 200}}
  sales: {service: reports.sales, input: {from: yesterday.from, to: yesterday.to, tz: yesterday.time_zone}}
result: |
  let figures = sales.currencies[0];
  {
    today: today.first_day,
    weekday: date(today.first_day ?? "").Weekday().String(),
    time_zone: today.time_zone,
    to_ship: {
      count: len(to_ship),
      oldest: map(take(reverse(to_ship), 5), ({number: #.number, total: money(#.total), payment: #.payment_status})),
    },
    awaiting_payment: {
      count: len(unpaid),
      total: money(sum(map(unpaid, #.total.amount_minor)), figures.currency),
      oldest: map(take(reverse(unpaid), 5), ({number: #.number, total: money(#.total), method: #.payment_provider})),
    },
    low_stock: {
      count: len(low) == 200 ? "200 or more" : len(low),
      scarcest: map(take(low, 5), ({sku: #.sku, available: #.available})),
    },
    failed_messages: map(take(filter(failed, {
      let message = #;
      date(message.created_at) > now() - duration("168h") && none(recent, #.resend_of == message.id)
    }), 10), ({message_id: #.id, number: #.order_number, event: #.event, channel: #.channel})),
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

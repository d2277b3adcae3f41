# yaml-language-server: $schema=../tool.schema.json
name: compare_sales
title: Compare sales
description: >-
  Sales against the same part of the period before, with best sellers and payouts. Refunds go by
  their own day.
rights: [reports.read, payouts.read, orders.read]
mutating: false
arguments:
  type: object
  properties:
    period: {type: string, enum: [today, yesterday, this_week, last_week, this_month, last_month, last_7_days, last_30_days], default: this_week}
lookups:
  days: {service: store.period, input: {name: args.period}}
  current: {service: reports.sales, input: {from: days.from, to: days.to, tz: days.time_zone, group_by: '"month"'}}
  previous: {service: reports.sales, input: {from: days.previous_from, to: days.previous_to, tz: days.time_zone, group_by: '"month"'}}
  best: {service: reports.top_products, input: {from: days.from, to: days.to, tz: days.time_zone, limit: 5}}
  payouts: {service: reports.payouts, input: {from: days.from, to: days.to, tz: days.time_zone}}
  # Only the orders themselves say when they were refunded, and no more than 5,000 can be read.
  beyond: {service: orders.list, input: {to: days.to, offset: 5000, limit: 1}}
  orders: {service: orders.list, all: true, if: len(beyond) == 0, input: {to: days.to}}
result: |
  let totals = [current.currencies[0].totals, previous.currencies[0].totals];
  let refunds = filter(flatten(map(orders ?? [], #.refunds)), #.status == "succeeded");
  let figures = map([[days.from, days.to], [days.previous_from, days.previous_to]], {
    let from = date(#[0] ?? "");
    let to = date(#[1] ?? "");
    let sold = totals[#index];
    let refunded = sum(map(filter(refunds, date(#.created_at) >= from && date(#.created_at) < to), #.amount.amount_minor));
    ({
      orders: sold.orders, units: sold.units, total: money(sold.total), goods_before_refunds: money(sold.net),
      refunded: orders == nil ? "unknown: the shop has too many orders to read" : money(refunded, sold.total.currency),
      total_less_refunds: orders == nil ? nil : money(sold.total.amount_minor - refunded, sold.total.currency),
    })
  });
  {
    period: pick(days, "first_day", "last_day", "time_zone"),
    sales: figures[0],
    before: merge(figures[1], {since: days.previous_from, until: days.previous_to}),
    change_percent: totals[1].total.amount_minor == 0 ? nil : round(totals[0].total.amount_minor * 100 / totals[1].total.amount_minor - 100),
    best_sellers: map(best, ({title: #.title, units: #.units, revenue: money(#.revenue)})),
    payouts: map(filter(first(payouts.currencies)?.methods ?? [], #.orders + #.outstanding_orders > 0),
      ({method: #.code, collected: money(#.collected), refunded_of_these_orders: money(#.refunded), outstanding: money(#.outstanding)})),
  }
tests:
  - name: two weeks stand side by side
    args: {period: last_7_days}
    expect: result.sales.orders > 0 && result.before.orders > 0 && len(result.best_sellers) == 5 && len(result.payouts) > 0
  - name: it needs its rights
    rights: []
    error: reports.read

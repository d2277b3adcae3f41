# yaml-language-server: $schema=../tool.schema.json
name: compare_sales
title: Compare sales
description: >-
  Sales in a period against the one before, with best sellers and what each payment method
  collected. A period still running is compared with the same part of the last. Refunds go by the
  order's date, and leave out cancelled orders.
rights: [reports.read, payouts.read]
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
result: |
  let totals = [current.currencies[0].totals, previous.currencies[0].totals];
  let figures = map(totals, ({
    orders: #.orders, units: #.units, total: money(#.total), net: money(#.net),
    refunded: money(#.paid.refunded.amount_minor + #.refunded.total.amount_minor, #.total.currency),
  }));
  {
    period: pick(days, "first_day", "last_day", "time_zone"),
    sales: figures[0],
    before: merge(figures[1], {since: days.previous_from, until: days.previous_to}),
    change_percent: totals[1].total.amount_minor == 0 ? nil : round(totals[0].total.amount_minor * 100 / totals[1].total.amount_minor - 100),
    best_sellers: map(best, ({title: #.title, units: #.units, revenue: money(#.revenue)})),
    payouts: map(filter(first(payouts.currencies)?.methods ?? [], #.orders + #.outstanding_orders > 0),
      ({method: #.code, collected: money(#.collected), refunded: money(#.refunded), outstanding: money(#.outstanding)})),
  }
tests:
  - name: two weeks stand side by side
    args: {period: last_7_days}
    expect: result.sales.orders > 0 && result.before.orders > 0 && len(result.best_sellers) == 5 && len(result.payouts) > 0
  - name: it needs its rights
    rights: []
    error: reports.read

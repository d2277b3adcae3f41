# yaml-language-server: $schema=../tool.schema.json
name: compare_sales
title: Compare sales
description: >-
  Sales against the period before, best sellers and payouts. Refunds go by their own day.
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
  refunds:
    sql: |
      SELECT coalesce(sum(amount_minor), 0) AS amount_minor FROM refunds
      WHERE status = 'succeeded' AND julianday(created_at) >= julianday(:since) AND julianday(created_at) < julianday(:until)
    for_each: "[[days.from, days.to], [days.previous_from, days.previous_to]]"
    input: {since: "item[0]", until: "item[1]"}
result: |
  let totals = [current.currencies[0].totals, previous.currencies[0].totals];
  let figures = map(totals, {
    let refunded = refunds[#index][0].amount_minor;
    ({
      orders: #.orders, units: #.units, total: money(#.total), goods_before_refunds: money(#.net),
      refunded: money(refunded, #.total.currency),
      total_less_refunds: money(#.total.amount_minor - refunded, #.total.currency),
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

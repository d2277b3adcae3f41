# yaml-language-server: $schema=tool.schema.json
name: sales_report
title: Sales report
description: >-
  Sales, by default of the last 30 days. Confirmed, shipped and delivered orders count, paid or not.
  net does not subtract refunds, and refunded is of those orders only.
service: reports.sales
rights: [reports.read]
mutating: false
arguments:
  type: object
  allOf: [{not: {required: [period, from]}}, {not: {required: [period, to]}}]
  properties:
    group_by: {type: string, enum: [day, week, month], default: day}
    period: {type: string, enum: [today, yesterday, this_week, last_week, this_month, last_month, last_7_days, last_30_days]}
    from: {type: string, description: First day (YYYY-MM-DD) or RFC 3339 time.}
    to: {type: string, description: The day or time after the period.}
    brief: {type: boolean, description: Shorter. Default true with period.}
    tz: {type: string, description: "Default is the shop's zone."}
lookups:
  days: {service: store.period, if: args.period != nil, input: {name: args.period}}
input:
  group_by: args.group_by
  from: days?.from ?? args.from
  # GoCommerce's own tool leaves this day out, where the service takes it in. The same day twice means that day.
  to: |
    let to = args.to ?? "";
    days?.to ?? (to matches "^[0-9]{4}-[0-9]{2}-[0-9]{2}$" && to != args.from ? (date(to) - duration("24h")).Format("2006-01-02") : args.to)
  tz: days?.time_zone ?? args.tz
result: |
  let own = data.currencies[0];
  let brief = args.brief ?? (args.period != nil);
  {
    currency: own.currency,
    group_by: data.group_by,
    period: pick(days, "first_day", "last_day", "time_zone"),
    report: brief ? nil : data,
    totals: !brief ? nil : {
      orders: own.totals.orders,
      units: own.totals.units,
      total: money(own.totals.total),
      goods_before_refunds: money(own.totals.net),
      refunded_of_these_orders: money(own.totals.paid.refunded.amount_minor + own.totals.refunded.total.amount_minor, own.currency),
      outstanding: money(own.totals.outstanding.total),
    },
    buckets: !brief ? nil : map(own.buckets,
      ({start: date(#.start).In(timezone(data.time_zone)).Format("2006-01-02"), orders: #.orders, total: money(#.total)})),
  }
tests:
  - name: months are cut in the given zone
    args: {group_by: month, tz: Europe/Paris}
    expect:
      - result.currency == "USD" && result.group_by == "month"
      - result.report.time_zone == "Europe/Paris"
  - name: a period without sales has a figure for each day
    args: {from: "2001-01-01", to: "2001-01-04"}
    expect:
      - len(result.report.currencies[0].buckets) == 3
      - result.report.currencies[0].totals.orders == 0
  - name: an unknown zone is refused
    args: {tz: Mars/Olympus}
    error: tz
  - name: the usual question has a short answer
    args: {period: last_30_days}
    expect: len(toJSON(result)) < 4000 && len(result.buckets) == 30 && result.report == nil

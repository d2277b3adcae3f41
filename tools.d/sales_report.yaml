# yaml-language-server: $schema=tool.schema.json
name: sales_report
description: >-
  Answer how much was sold: totals, and figures for each day, week or month. Confirmed, shipped
  and delivered orders count, paid or not; net does not subtract refunds. Covers the last 30 days
  unless you give a period. Past about 90 days, group by week or month.
service: reports.sales
rights: [reports.read]
mutating: false
arguments:
  type: object
  properties:
    group_by: {type: string, enum: [day, week, month], default: day}
    from: {type: string, description: First day (YYYY-MM-DD) or RFC 3339 time.}
    to: {type: string, description: The day or time after the period; it is left out.}
    tz: {type: string, description: "The IANA zone that days are cut in, such as Europe/Paris. Default UTC."}
result: |
  {currency: data.currencies[0].currency, group_by: data.group_by, report: data}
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

# yaml-language-server: $schema=../tool.schema.json
name: reorder_report
title: What to reorder
description: What to reorder and how many units, from available stock and the last 30 days' sales, most urgent first.
rights: [catalog.read, reports.read]
mutating: false
arguments:
  type: object
  properties:
    days: {type: integer, minimum: 1, default: 30, description: How long stock should last.}
    vendor: {type: string}
    offset: {type: integer, minimum: 0, default: 0}
lookups:
  month: {service: store.period, input: {name: '"last_30_days"'}}
  sold: {service: reports.top_products, all: true, input: {by: '"variant"', from: month.from, to: month.to, tz: month.time_zone}}
  products: {service: products.list, all: true, input: {status: '"active"', vendor: args.vendor}}
result: |
  let sales = groupBy(sold, string(#.variant_id ?? 0));
  let rows = sortBy(filter(map(filter(flatten(map(products, #.variants)), #.active && #.track_inventory), {
    let units = sum(map(sales[string(#.id)] ?? [], #.units));
    ({sku: #.sku, available: #.available, sold_in_30_days: units, reorder: ceil(units * args.days / 30) - #.available})
  }), #.reorder > 0), #.available / max(1, #.sold_in_30_days));
  {
    total: len(rows),
    next_offset: len(rows) > args.offset + 25 ? args.offset + 25 : nil,
    variants: take(rows[min(args.offset, len(rows)):], 25),
  }
tests:
  - name: what is oversold comes up, and what is plentiful does not
    expect: |
      any(result.variants, #.sku == "TRAY-001" && #.reorder >= 2) && none(result.variants, #.sku == "TOTE-001")
  - name: it needs its rights
    rights: []
    error: catalog.read

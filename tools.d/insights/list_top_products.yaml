# yaml-language-server: $schema=../tool.schema.json
name: list_top_products
title: Best sellers
description: Best sellers, by default of the last 30 days. Revenue is before tax, discounts and refunds.
service: reports.top_products
rights: [reports.read]
mutating: false
arguments:
  type: object
  allOf: [{not: {required: [period, from]}}, {not: {required: [period, to]}}]
  properties:
    group_by: {type: string, enum: [product, variant], default: product}
    sort: {type: string, enum: [revenue, units], default: revenue}
    period: {type: string, enum: [today, yesterday, this_week, last_week, this_month, last_month, last_7_days, last_30_days]}
    from: {type: string, description: First day (YYYY-MM-DD) or RFC 3339 time.}
    to: {type: string, description: The last day.}
    tz: {type: string, description: "Default is the shop's zone."}
    limit: {type: integer, default: 20}
    offset: {type: integer, minimum: 0}
lookups:
  days: {service: store.period, if: args.period != nil, input: {name: args.period}}
input:
  by: args.group_by
  sort: args.sort
  from: days?.from ?? args.from
  to: days?.to ?? args.to
  tz: days?.time_zone ?? args.tz
  limit: "args.limit > 0 ? min(args.limit, 200) : 20"
  offset: args.offset
result: |
  {
    period: pick(days, "first_day", "last_day", "time_zone"),
    total: meta.total,
    next_offset: nextOffset(meta),
    products: map(data, ({
      product_id: #.product_id,
      variant_id: #.variant_id,
      title: #.title,
      sku: args.group_by == "variant" ? #.sku : nil,
      label: #.variant_label,
      units: #.units,
      orders: #.orders,
      revenue_minor: #.revenue.amount_minor,
      currency: #.revenue.currency,
    })),
  }
tests:
  - name: the best seller comes first
    args: {from: "2000-01-01", limit: 1}
    expect:
      - result.products[0].product_id == 1 && result.products[0].sku == nil
      - result.products[0].units == 165 && result.products[0].revenue_minor == 660000
  - name: variants are ranked with their SKU
    args: {from: "2000-01-01", group_by: variant, sort: units, limit: 1}
    expect: result.products[0].variant_id == 1 && result.products[0].sku == "TOTE-001"
  - name: a period that ends before it starts is refused
    args: {from: "2025-02-01", to: "2025-01-01"}
    error: from is later than to

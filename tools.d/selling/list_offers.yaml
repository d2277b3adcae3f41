# yaml-language-server: $schema=../tool.schema.json
name: list_offers
title: Codes and sales
description: The discount codes and scheduled sales. With code, that one's terms and what it earned.
rights: [discounts.read, pricing.read, orders.read]
mutating: false
arguments:
  type: object
  properties:
    code: {type: string}
    offset: {type: integer, minimum: 0, default: 0}
lookups:
  shop: {service: store.settings}
  named: {service: discounts.find, for_each: "args.code == nil ? [] : [args.code]", input: {code: item}}
  uses: {service: discounts.orders, for_each: named, all: true, input: {id: item.id}}
  codes: {service: discounts.list, if: args.code == nil, input: {limit: 26, offset: args.offset}}
  lists: {service: price_lists.list, if: args.code == nil && args.offset == 0}
result: |
  let sold = filter(flatten(uses), #.status != "cancelled");
  {
    codes: map(take(codes ?? named, 25), ({
      code: #.code,
      off: #.kind == "percentage" ? string((#.value_bp ?? 0) / 100) + " %" : #.kind == "fixed" ? money(#.value_minor, shop.currency) : "shipping",
      applies_to: #.scope == "order" ? nil : #.scope,
      minimum: money(#.min_subtotal_minor, shop.currency),
      active: #.active,
      starts: #.starts_at,
      ends: #.ends_at,
      used: #.used_count,
      usage_limit: #.usage_limit,
    })),
    next_offset: len(codes ?? []) > 25 ? args.offset + 25 : nil,
    earned: args.code == nil ? nil : {
      orders: len(sold),
      sales: money(sum(map(sold, #.order_total.amount_minor)), shop.currency),
      given_away: money(sum(map(sold, #.amount.amount_minor)), shop.currency),
    },
    sales: lists == nil ? nil : map(take(filter(lists, #.ends_at == nil || date(#.ends_at) > now()), 50),
      ({sale: #.name, active: #.active, starts: #.starts_at, ends: #.ends_at, group: #.group_code, variants: #.prices})),
  }
tests:
  - name: codes and price lists come together
    expect: len(result.codes) == 2 && result.sales[0].group == "wholesale"
  - name: one code says what it earned
    args: {code: welcome10}
    expect: result.codes[0].off == "10 %" && result.earned.orders > 0
  - name: an unknown code is refused
    args: {code: NOPE}
    error: NOPE

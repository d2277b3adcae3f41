# yaml-language-server: $schema=../tool.schema.json
name: list_offers
title: Codes and sales
description: Discount codes and sales. With code, its terms and earnings.
service: discounts.list
rights: [discounts.read, pricing.read, orders.read]
mutating: false
arguments:
  type: object
  properties:
    code: {type: string}
    query: {type: string}
    active: {type: boolean}
    offset: {type: integer, minimum: 0, default: 0}
lookups:
  shop: {service: store.settings}
  named: {service: discounts.find, for_each: "args.code == nil ? [] : [args.code]", input: {code: item}}
  uses:
    sql: |
      SELECT count(*) AS orders, coalesce(sum(total_minor), 0) AS sales_minor, coalesce(sum(discount_minor), 0) AS given_minor
      FROM orders WHERE discount_id = :id AND status <> 'cancelled'
    for_each: named
    input: {id: item.id}
  lists: {service: price_lists.list, if: args.code == nil && args.offset == 0}
input:
  q: args.code ?? args.query
  active: args.active
  limit: 25
  offset: args.offset
result: |
  let sold = first(flatten(uses));
  let sales = filter(lists ?? [], (#.ends_at == nil || date(#.ends_at) > now()) &&
    (args.active ?? #.active) == #.active && fold(#.name) contains fold(args.query ?? ""));
  {
    codes: map(args.code == nil ? data : named, ({
      id: #.id,
      code: #.code,
      title: #.title,
      off: #.kind == "percentage" ? string((#.value_bp ?? 0) / 100) + " %" : #.kind == "fixed" ? money(#.value_minor, shop.currency) : "shipping",
      applies_to: #.scope == "order" ? nil : #.scope,
      target_ids: #.target_ids,
      minimum: money(#.min_subtotal_minor, shop.currency),
      active: #.active,
      starts: #.starts_at,
      ends: #.ends_at,
      used: #.used_count,
      usage_limit: #.usage_limit,
      once_per_email: #.once_per_email ? true : nil,
    })),
    total_codes: args.code == nil ? meta.total : nil,
    next_offset: args.code == nil ? nextOffset(meta) : nil,
    earned: args.code == nil ? nil : {
      orders: sold?.orders,
      sales: money(sold?.sales_minor, shop.currency),
      given_away: money(sold?.given_minor, shop.currency),
    },
    sales: lists == nil ? nil : map(take(sales, 50),
      ({sale: #.name, active: #.active, starts: #.starts_at, ends: #.ends_at, group: #.group_code, variants: #.prices})),
    more_sales: len(sales) > 50 ? string(len(sales) - 50) + " more; narrow them with query" : nil,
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
  - name: those switched off are found
    args: {active: false}
    expect: result.total_codes == 1 && result.codes[0].code == "FREESHIP" && len(result.sales) == 0
  - name: a part of a title finds a code, with its terms
    setup:
      - tool: create_discount
        args: {code: FIVER, title: Autumn treat, kind: fixed_amount, value_minor: 500, once_per_email: true}
    args: {query: autumn}
    expect:
      - result.total_codes == 1 && result.codes[0].id == 3 && result.codes[0].title == "Autumn treat"
      - result.codes[0].off == "$5.00" && result.codes[0].once_per_email == true
  - name: a part of a name finds a sale
    args: {query: WHOLE}
    expect: len(result.codes) == 0 && len(result.sales) == 1
  - name: a code says what it is for
    setup:
      - {tool: create_discount, args: {code: GIFTS, value_bp: 500, scope: collections, target_ids: [3]}}
    args: {code: GIFTS}
    expect: result.codes[0].applies_to == "collections" && result.codes[0].target_ids == [3]
  - name: a caller without the right is refused
    rights: [pricing.read, orders.read]
    error: discounts.read

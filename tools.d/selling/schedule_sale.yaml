# yaml-language-server: $schema=../tool.schema.json
name: schedule_sale
title: Schedule a sale
description: Take a percentage off from first_day through last_day (YYYY-MM-DD). Each variant is one offer.
rights: [catalog.read, pricing.write]
mutating: true
arguments:
  type: object
  required: [name, percent, first_day, last_day]
  properties:
    name: {type: string}
    percent: {type: number, exclusiveMinimum: 0, maximum: 90}
    first_day: {type: string}
    last_day: {type: string}
    collection: {type: string}
    vendor: {type: string, minLength: 1}
    tag: {type: string, minLength: 1}
    skus: {type: array, minItems: 1, items: {type: string}}
    group: {type: string, description: Only for its members.}
lookups:
  days: {service: store.period, input: {first_day: args.first_day, last_day: args.last_day}}
  collection: {service: collections.find, if: args.collection != nil, input: {collection: args.collection}}
  group: {service: groups.find, if: args.group != nil, input: {group: args.group}}
  lists: {service: price_lists.list}
  products:
    service: products.select
    input: {skus: args.skus, collection_id: "collection?.id", vendor: args.vendor, tag: args.tag, status: '"active"'}
guards:
  - require: |
      any([args.collection, args.vendor, args.tag, args.skus], # != nil)
    message: Say what is on sale, with collection, vendor, tag or skus.
  - require: len(products) > 0 || args.skus != nil
    message: No product that is on sale matches.
  - require: date(days.to ?? "") > now()
    message: last_day has passed.
  - require: |
      none(lists, fold(#.name) == fold(args.name))
    message: A sale has this name already; see list_offers, or choose another.
  - require: |
      all(match(flatten(map(products, #.variants)), "sku", args.skus ?? []), len(#.rows) == 1)
    message: Nothing was changed, because no active product here has these SKUs, or several have
    naming: |
      let found = match(flatten(map(products, #.variants)), "sku", args.skus ?? []);
      map(filter(found, len(#.rows) != 1), #.name)
steps:
  - name: list
    service: price_lists.create
    input: {name: trim(args.name), starts_at: days.from, ends_at: days.to, group_id: "group?.id"}
  - name: prices
    service: price_lists.set_price
    for_each: |
      let variants = flatten(map(products, #.variants));
      filter(args.skus == nil ? filter(variants, #.active) : uniq(flatten(map(match(variants, "sku", args.skus), #.rows))), #.price.amount_minor > 1)
    input:
      id: steps.list.id
      variant_id: item.id
      # Rounded up, so that it is never more than the percentage.
      amount_minor: addPercent(item.price.amount_minor, -args.percent, "up")
result: |
  {row: plan.row, sale: steps.list.name, starts: days.from, ends: days.to, time_zone: days.time_zone, variants: len(steps.prices)}
tests:
  - name: a dated list gets the lower prices
    args: {name: Weekend, percent: 15, first_day: "2099-01-03", last_day: "2099-01-04", skus: [TOTE-001]}
    expect: result.ends == "2099-01-05T00:00:00Z" && requests[1].body.amount_minor == 3400
  - name: a deep sale is held before the list is made
    profile: manager
    args: {name: Weekend, percent: 40, first_day: "2099-01-03", last_day: "2099-01-04", skus: [TOTE-001]}
    error: 40 % would pass
  - name: a sale on top of a price cut is measured from the old price
    profile: manager
    setup:
      - {tool: update_variant, args: {sku: TOTE-001, price_minor: 3000}}
    args: {name: Weekend, percent: 20, first_day: "2099-01-03", last_day: "2099-01-04", skus: [TOTE-001]}
    error: 40 % would pass

# yaml-language-server: $schema=../tool.schema.json
name: reprice
title: Change many prices
description: Change prices for good. For a sale, use schedule_sale.
rights: [catalog.read, catalog.write]
mutating: true
arguments:
  type: object
  properties:
    percent: {type: number, minimum: -90, maximum: 500, description: Negative lowers.}
    collection: {type: string}
    vendor: {type: string, minLength: 1}
    tag: {type: string, minLength: 1}
    skus: {type: array, minItems: 1, items: {type: string}}
    whole_catalogue: {type: boolean}
    prices:
      type: array
      minItems: 1
      items:
        type: object
        required: [sku, price_minor]
        properties:
          sku: {type: string}
          price_minor: {type: integer, minimum: 0, description: "1999 is {money 1999}."}
    ending: {type: integer, minimum: 0, maximum: 999, description: "Rounds to end in, say, 99."}
lookups:
  collection: {service: collections.find, if: args.collection != nil, input: {collection: args.collection}}
  products:
    service: products.select
    input:
      skus: 'args.prices == nil ? args.skus : map(args.prices, #.sku)'
      collection_id: collection?.id
      vendor: args.vendor
      tag: args.tag
guards:
  - require: (args.percent == nil) != (args.prices == nil) && (args.prices == nil || args.skus == nil)
    message: Give either percent, or prices without skus.
  - require: |
      args.whole_catalogue == true || any([args.collection, args.vendor, args.tag, args.skus, args.prices], # != nil)
    message: Say which prices, with collection, vendor, tag, skus or whole_catalogue.
  - require: len(products) > 0 || args.skus != nil || args.prices != nil
    message: No product matches.
  - require: |
      let asked = concat(args.skus ?? [], map(args.prices ?? [], #.sku));
      let found = match(flatten(map(products, #.variants)), "sku", asked);
      all(found, len(#.rows) == 1) && len(uniq(map(found, #.rows[0].id))) == len(asked)
    message: Nothing was changed, because of these SKUs
    naming: |
      let asked = concat(args.skus ?? [], map(args.prices ?? [], #.sku));
      let found = match(flatten(map(products, #.variants)), "sku", asked);
      let known = groupBy(filter(found, len(#.rows) == 1), #.rows[0].sku);
      let ambiguous = map(filter(found, len(#.rows) > 1), #.name);
      {
        unknown: sort(map(filter(found, len(#.rows) == 0), #.name)),
        repeated: filter(keys(known), len(known[#]) > 1),
        ambiguous: len(ambiguous) > 0 ? ambiguous : nil,
      }
steps:
  - name: prices
    service: variants.update
    for_each: |
      let variants = flatten(map(products, #.variants));
      let asked = args.skus ?? map(args.prices ?? [], #.sku);
      let unit = (args.ending ?? 0) > 99 ? 1000 : 100;
      map(len(asked) > 0 ? flatten(map(match(variants, "sku", asked), #.rows)) : filter(variants, #.active), {
        let was = #.price.amount_minor;
        let exact = args.prices == nil ? addPercent(was, args.percent ?? 0) : args.prices[#index].price_minor;
        let ending = args.ending;
        let ended = ending == nil || exact == 0 ? exact : max(0, share(exact - ending, 1, unit)) * unit + ending;
        let turnsRound = (exact > was && ended < was) || (exact < was && ended > was);
        let tooFar = abs(ended - exact) * 10 > exact;
        ({id: #.id, product_id: #.product_id, was: was, price: turnsRound || tooFar ? exact : ended})
      })
    if: item.price != item.was
    input:
      id: item.id
      product_id: item.product_id
      price_minor: item.price
# A change that a person settled has no reply.
result: |
  let changed = filter(steps.prices, # != nil);
  let plain = args.ending == nil ? 0 : count(changed, #.price.amount_minor % (args.ending > 99 ? 1000 : 100) != args.ending);
  {
    row: plan.row,
    changed: plan.changes,
    examples: map(take(changed, 3), ({sku: #.sku, price: money(#.price), shoppers_pay: money(#.sells_at)})),
    notice: plain == 0 ? nil : string(plain) + " of the prices did not get the ending, since it would have moved them by over a tenth, or the other way.",
  }
tests:
  - name: a vendor's prices rise and end in .99
    args: {vendor: Harbor Goods, percent: 5, ending: 99}
    expect:
      - result.changed > 1 && len(requests) == result.changed
      - |
        all(requests, #.body.price_minor % 100 == 99)
  - name: an ending never turns a rise into a cut
    args: {skus: [MARK-001], percent: 2, ending: 99}
    expect: requests[0].body.price_minor == 1224 && result.notice startsWith "1 of the prices"
  - name: nor a cut into a rise
    args: {skus: [MARK-001], percent: -1, ending: 10}
    expect: requests[0].body.price_minor == 1188
  - name: nor a small price into none
    args: {prices: [{sku: MARK-001, price_minor: 43}], ending: 0}
    expect: requests[0].body.price_minor == 43
  - name: new prices go by SKU
    args: {prices: [{sku: TOTE-001, price_minor: 4100}]}
    expect: len(requests) == 1 && requests[0].path == "/api/admin/variants/1" && requests[0].body.price_minor == 4100
  - name: unknown and repeated SKUs are all named
    args: {skus: [NOPE-1, TOTE-001, NOPE-2, TOTE-001], percent: 5}
    error: '{"repeated":["TOTE-001"],"unknown":["NOPE-1","NOPE-2"]}'
  - name: a percentage alone does not mean everything
    args: {percent: -10}
    error: Say which prices

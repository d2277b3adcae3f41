# yaml-language-server: $schema=../tool.schema.json
name: update_stock
title: Change stock
description: Change or transfer stock. Each line has adjust, a difference, or set, the count.
rights: [catalog.read, inventory.write]
mutating: true
arguments:
  type: object
  required: [lines]
  # A rule at the root is enforced but not published, so strict clients take the tool.
  allOf:
    - properties:
        lines: {items: {oneOf: [{required: [adjust]}, {required: [set]}]}}
  properties:
    lines:
      type: array
      minItems: 1
      items:
        type: object
        required: [sku]
        properties:
          sku: {type: string}
          adjust: {type: integer}
          set: {type: integer, minimum: 0}
    location: {type: string, description: Default is the main one.}
    from_location: {type: string, description: Transfers each adjust from here.}
    reason: {type: string}
    vendor: {type: string, minLength: 1}
lookups:
  place: {service: locations.find, if: args.location != nil, input: {location: args.location}}
  origin: {service: locations.find, if: args.from_location != nil, input: {location: args.from_location}}
  products: {service: products.select, input: {skus: 'map(args.lines, #.sku)', vendor: args.vendor}}
guards:
  - require: |
      args.from_location == nil || all(args.lines, (#.adjust ?? 0) > 0)
    message: In a transfer, each line has an adjust above 0, which is the units to move.
  - require: |
      let found = match(flatten(map(products, #.variants)), "sku", map(args.lines, #.sku));
      all(found, len(#.rows) == 1) && len(uniq(map(found, #.rows[0].id))) == len(args.lines)
    message: Nothing was changed, because of these SKUs
    naming: |
      let asked = map(args.lines, #.sku);
      let found = match(flatten(map(products, #.variants)), "sku", asked);
      let known = groupBy(filter(found, len(#.rows) == 1), #.rows[0].sku);
      let ambiguous = map(filter(found, len(#.rows) > 1), #.name);
      {
        unknown: sort(map(filter(found, len(#.rows) == 0), #.name)),
        repeated: filter(keys(known), len(known[#]) > 1),
        ambiguous: len(ambiguous) > 0 ? ambiguous : nil,
      }
steps:
  - name: stock
    service: inventory.update
    for_each: &lines |
      let found = match(flatten(map(products, #.variants)), "sku", map(args.lines, #.sku));
      map(args.lines, ({id: first(found[#index].rows)?.id ?? 0, adjust: #.adjust, set: #.set}))
    if: origin == nil && item.adjust != 0
    input:
      id: item.id
      adjust: item.adjust
      set: item.set
      location_id: place?.id
      reason: args.reason
  - name: moved
    service: inventory.transfer
    for_each: *lines
    if: origin != nil
    input:
      id: item.id
      quantity: item.adjust
      from_location_id: origin?.id
      to_location_id: place?.id
      reason: args.reason
# A change that a person settled has no reply.
result: |
  {
    row: plan.row,
    changed: plan.changes,
    examples: map(take(filter(steps.stock, # != nil), 3), ({sku: #.sku, location: #.at_location?.location_code, on_hand: #.at_location?.on_hand})),
  }
tests:
  - name: one SKU is counted and another adjusted
    args: {lines: [{sku: TOTE-001, set: 480}, {sku: MARK-001, adjust: 7}]}
    expect: result.changed == 2 && result.examples[0].on_hand == 480 && result.examples[1].on_hand == 10
  - name: units are moved between locations
    args: {from_location: Downtown shop, lines: [{sku: TOTE-001, adjust: 2}]}
    setup:
      - args: {location: Downtown shop, lines: [{sku: TOTE-001, set: 5}]}
    expect: result.changed == 1 && requests[0].body.from_location_id == 2 && requests[0].body.quantity == 2
  - name: a count cannot be moved
    args: {from_location: Downtown shop, lines: [{sku: TOTE-001, set: 2}]}
    error: In a transfer
  - name: an unknown SKU stops them all
    args: {lines: [{sku: TOTE-001, set: 480}, {sku: NOPE, adjust: 7}]}
    error: '"unknown":["NOPE"]'
  - name: a line is a count or a difference
    args: {lines: [{sku: TOTE-001, set: 480, adjust: 7}]}
    error: give exactly one of adjust, set

# yaml-language-server: $schema=../tool.schema.json
name: set_shipping_rate
title: Set shipping
description: Add or change a zone or its named rate. The first rate ends all flat shipping.
rights: [shipping.read, shipping.write]
mutating: true
arguments:
  type: object
  required: [zone]
  properties:
    zone: {type: string}
    countries: {type: array, items: {type: string}}
    states: {type: array, items: {type: string}}
    name: {type: string}
    price_minor: {type: integer}
    min_subtotal_minor: {type: integer}
    max_subtotal_minor: {type: integer}
    active: {type: boolean}
lookups:
  zones: {service: shipping.zones}
guards:
  - require: |
      count(zones, fold(#.zone.name) == fold(args.zone)) <= 1
    message: Several zones have that name. A person must rename one in the store's panel.
  - require: |
      args.countries != nil || any(zones, fold(#.zone.name) == fold(args.zone))
    message: No zone has that name. To create it, give countries, such as ["GB"], or ["*"] for all that no other zone has.
  - require: |
      args.name != nil || (args.price_minor ?? args.min_subtotal_minor ?? args.max_subtotal_minor ?? args.active) == nil
    message: Give the name of the rate.
  - require: |
      args.name == nil || args.price_minor != nil ||
      any(find(zones, fold(#.zone.name) == fold(args.zone))?.rates ?? [], fold(#.name) == fold(args.name ?? ""))
    message: The zone has no rate of that name. To add it, give price_minor.
  - require: |
      let named = filter(find(zones, fold(#.zone.name) == fold(args.zone))?.rates ?? [], fold(#.name) == fold(args.name ?? ""));
      len(named) <= 1 || count(named, (#.min_subtotal_minor ?? 0) == args.min_subtotal_minor) == 1
    message: Several rates of the zone have that name. Choose one by its min_subtotal_minor, which list_rates gives.
steps:
  - name: new_zone
    service: shipping.create_zone
    if: |
      none(zones, fold(#.zone.name) == fold(args.zone))
    input:
      name: args.zone
      countries: &countries |
        args.countries == nil ? nil : args.countries == ["*"] ? [] : map(args.countries, upper(#))
      states: &states |
        args.states == nil ? nil : map(args.states, upper(#))
  - name: changed_zone
    service: shipping.update_zone
    for_each: |
      filter(map(zones, #.zone), fold(#.name) == fold(args.zone))
    if: args.countries != nil || args.states != nil || (item.active == false && args.active != false)
    input:
      id: item.id
      countries: *countries
      states: *states
      active: "item.active == false && args.active != false ? true : nil"
  # This step uses no earlier reply, so that it is judged before anything is sent.
  - name: new_rate
    service: shipping.create_rate
    for_each: |
      filter(zones, fold(#.zone.name) == fold(args.zone) && none(#.rates ?? [], fold(#.name) == fold(args.name ?? "")))
    if: args.name != nil
    input:
      <<: &terms
        name: args.name ?? ""
        price_minor: args.price_minor ?? 0
        min_subtotal_minor: args.min_subtotal_minor
        max_subtotal_minor: "args.max_subtotal_minor == 0 ? nil : args.max_subtotal_minor"
        active: args.active
      zone_id: item.zone.id
  - name: first_rate
    service: shipping.create_rate
    if: |
      args.name != nil && none(zones, fold(#.zone.name) == fold(args.zone))
    input:
      <<: *terms
      zone_id: steps.new_zone?.id
  - name: changed_rate
    service: shipping.update_rate
    for_each: |
      let named = filter(find(zones, fold(#.zone.name) == fold(args.zone))?.rates ?? [], fold(#.name) == fold(args.name ?? ""));
      filter(named, len(named) == 1 || (#.min_subtotal_minor ?? 0) == args.min_subtotal_minor)
    input:
      id: item.id
      price_minor: args.price_minor
      min_subtotal_minor: args.min_subtotal_minor
      max_subtotal_minor: "args.max_subtotal_minor == 0 ? null() : args.max_subtotal_minor"
      active: args.active
result: |
  let rate = steps.first_rate ?? first(steps.new_rate) ?? first(steps.changed_rate);
  {row: plan.row, changed: plan.changes, rate: rate?.name, price: rate == nil ? nil : money(rate.price), active: rate?.active}
tests:
  - name: a zone is made with its first rate
    args: {zone: UK, countries: [gb], name: Post, price_minor: 900}
    expect: requests[0].body.countries == ["GB"] && result.price == "$9.00"
  - name: what a change leaves out is sent back
    setup:
      - args: {zone: UK, countries: [GB], name: Post, price_minor: 900, max_subtotal_minor: 5000}
    args: {zone: uk, name: post, active: false}
    expect: requests[0].body.price_minor == 900 && requests[0].body.max_subtotal_minor == 5000 && result.active == false
  - name: a maximum of 0 is none
    setup:
      - args: {zone: UK, countries: [GB], name: Post, price_minor: 900, max_subtotal_minor: 5000}
    args: {zone: UK, name: Post, max_subtotal_minor: 0}
    expect: requests[0].body.max_subtotal_minor == nil && result.price == "$9.00"
  - name: a minimum stays under the maximum
    setup:
      - args: {zone: UK, countries: [GB], name: Post, price_minor: 900, max_subtotal_minor: 5000}
    args: {zone: UK, name: Post, min_subtotal_minor: 5000}
    error: maximum subtotal must be above
  - name: a zone keeps its name when its countries change
    setup:
      - args: {zone: Isles, countries: [GB]}
    args: {zone: Isles, countries: [GB, IE]}
    expect: requests[0].body.name == "Isles" && requests[0].body.countries == ["GB", "IE"]
  - name: a misspelt zone is not made
    args: {zone: Nowhere, name: Post, price_minor: 900}
    error: No zone has that name
  - name: a country is a code
    args: {zone: UK, countries: [Britain]}
    error: two letters
  - name: it needs a person
    profile: manager
    args: {zone: UK, countries: [GB], name: Post, price_minor: 900}
    error: flat shipping ends

# yaml-language-server: $schema=../tool.schema.json
name: set_tax_rate
title: Set tax
description: Add or change a place's tax rate. rate_bp 1000 is 10 %.
rights: [taxes.read, taxes.write, categories.read]
mutating: true
arguments:
  type: object
  required: [country]
  properties:
    country: {type: string}
    state: {type: string}
    category: {type: string}
    name: {type: string}
    rate_bp: {type: integer}
    active: {type: boolean}
lookups:
  category: {service: categories.find, if: args.category != nil, input: {category: args.category}}
  rates: {service: tax_rates.list}
guards:
  - require: (args.name ?? args.rate_bp ?? args.active) != nil
    message: Give rate_bp, name or active.
  - require: |
      args.rate_bp != nil || any(rates, (#.country ?? "") == upper(replace(args.country, "*", "")) &&
        (#.state ?? "") == upper(trim(args.state ?? "")) && #.category_id == category?.id && #.product_id == nil)
    message: That place has no rate. To add one, give rate_bp. The country * is every address that has no other rate.
steps:
  - name: changed
    service: tax_rates.update
    for_each: |
      filter(rates, (#.country ?? "") == upper(replace(args.country, "*", "")) &&
        (#.state ?? "") == upper(trim(args.state ?? "")) && #.category_id == category?.id && #.product_id == nil)
    input:
      id: item.id
      name: args.name
      rate_bp: args.rate_bp
      active: "args.active ?? (args.rate_bp != nil && !item.active ? true : nil)"
  - name: added
    service: tax_rates.create
    if: |
      none(rates, (#.country ?? "") == upper(replace(args.country, "*", "")) &&
        (#.state ?? "") == upper(trim(args.state ?? "")) && #.category_id == category?.id && #.product_id == nil)
    input:
      name: args.name ?? "Tax"
      rate_bp: args.rate_bp
      country: replace(args.country, "*", "")
      state: args.state
      category_id: category?.id
      active: args.active
result: |
  let rate = steps.added ?? first(steps.changed);
  {row: plan.row, name: rate?.name, rate_bp: rate?.rate_bp, active: rate?.active}
tests:
  - name: a place's rate is changed
    args: {country: us, state: tx, rate_bp: 700}
    expect: requests[0].method == "PATCH" && result.name == "Sales tax" && result.rate_bp == 700
  - name: a category gets a rate of its own
    args: {country: US, state: TX, category: Apparel, rate_bp: 0}
    expect: requests[0].method == "POST" && requests[0].body.category_id == 3
  - name: a new rate needs its size
    args: {country: GB, name: VAT}
    error: give rate_bp
  - name: a country is a code
    args: {country: Britain, rate_bp: 2000}
    error: two letters
  - name: it needs a person
    profile: manager
    args: {country: GB, rate_bp: 2000}
    error: held for approval

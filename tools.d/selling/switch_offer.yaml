# yaml-language-server: $schema=../tool.schema.json
name: switch_offer
title: Switch an offer off or on
description: Switch a code or a sale off or on.
rights: [discounts.write, pricing.write]
mutating: true
arguments:
  type: object
  required: [active]
  oneOf: [{required: [code]}, {required: [sale]}]
  properties:
    code: {type: string}
    sale: {type: string}
    active: {type: boolean}
lookups:
  discount: {service: discounts.find, if: args.code != nil, input: {code: args.code}}
  list: {service: price_lists.find, if: args.sale != nil, input: {name: args.sale}}
steps:
  - name: code
    service: discounts.update
    if: discount != nil
    input: {id: "discount?.id", active: args.active}
  - name: sale
    service: price_lists.update
    if: list != nil
    input: {id: "list?.id", active: args.active}
result: |
  {row: plan.row, offer: discount?.code ?? list?.name, active: args.active, used: steps.code?.used_count}
tests:
  - name: a price list is switched off
    args: {sale: Wholesale prices, active: false}
    expect: requests[0].path == "/api/admin/price-lists/1" && !requests[0].body.active
  - name: switching free shipping on needs a person
    profile: manager
    args: {code: FREESHIP, active: true}
    error: held for approval
  - name: a code is switched off and keeps its history
    args: {code: welcome10, active: false}
    expect: result.offer == "WELCOME10" && !requests[0].body.active && (result.used ?? 0) > 0
  - name: an unknown code is refused
    args: {code: NOPE, active: false}
    error: not_found

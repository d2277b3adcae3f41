# yaml-language-server: $schema=../tool.schema.json
name: set_discount_active
title: Switch a discount off or on
description: >-
  Switch a discount off, so that checkout no longer accepts it, or on again. Its terms and history
  are kept, and so are orders that have used it.
service: discounts.update
rights: [discounts.write]
mutating: true
arguments:
  type: object
  required: [discount_id, active]
  properties:
    discount_id: {type: integer, minimum: 1, description: "An id from list_discounts, not the code."}
    active: {type: boolean, description: False switches it off.}
input:
  id: args.discount_id
  active: args.active
result: |
  {id: data.id, code: data.code, title: data.title, active: data.active, used_count: data.used_count}
tests:
  - name: a code is switched off and keeps its history
    args: {discount_id: 1, active: false}
    expect: result.code == "WELCOME10" && result.active == false && result.used_count > 0
  - name: an unknown discount is refused
    args: {discount_id: 999999, active: false}
    error: not_found

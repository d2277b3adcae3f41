# yaml-language-server: $schema=tool.schema.json
name: create_discount
title: Create a discount code
description: >-
  Create a code. A percentage needs value_bp, a fixed_amount value_minor. Days are YYYY-MM-DD, both
  included. Limits count free shipping, or a fixed amount with no minimum, as 100 %.
service: discounts.create
rights: [discounts.write]
mutating: true
arguments:
  type: object
  required: [code]
  properties:
    code: {type: string, pattern: '\S'}
    title: {type: string, minLength: 1}
    kind: {type: string, enum: [percentage, fixed_amount, free_shipping], default: percentage}
    value_bp: {type: integer, minimum: 1, maximum: 10000, description: 1000 is 10 %.}
    value_minor: {type: integer, minimum: 1, description: "500 is {money 500}."}
    scope: {type: string, enum: [order, products, collections, categories]}
    target_ids: {type: array, items: {type: integer, minimum: 1}}
    first_day: {type: string}
    last_day: {type: string}
    min_subtotal_minor: {type: integer}
    usage_limit: {type: integer}
    once_per_email: {type: boolean}
lookups:
  days: {service: store.period, if: args.first_day != nil || args.last_day != nil, input: {first_day: args.first_day, last_day: args.last_day}}
guards:
  - require: args.last_day == nil || date(days?.to ?? "") > now()
    message: last_day has passed.
input:
  code: args.code
  title: args.title ?? args.code
  kind: 'args.kind == "fixed_amount" ? "fixed" : args.kind'
  value_bp: args.value_bp
  value_minor: args.value_minor
  scope: args.scope
  target_ids: args.target_ids
  starts_at: days?.from
  ends_at: days?.to
  min_subtotal_minor: args.min_subtotal_minor
  usage_limit: args.usage_limit
  once_per_email: args.once_per_email
tests:
  - name: a percentage takes its code as title
    args: {code: SPRING15, value_bp: 1500}
    expect:
      - result.kind == "percentage" && result.value_bp == 1500
      - result.title == "SPRING15" && result.active
  - name: a fixed amount gets the store's name for it
    args: {code: FIVER, kind: fixed_amount, value_minor: 500}
    expect: result.kind == "fixed" && result.value_minor == 500
  - name: a code in use is refused
    args: {code: welcome10, value_bp: 1000}
    error: conflict
  - name: the last day is included
    args: {code: JAN, value_bp: 1000, first_day: "2099-01-01", last_day: "2099-01-31", usage_limit: 50, min_subtotal_minor: 2000}
    expect: request.body.ends_at == "2099-02-01T00:00:00Z" && result.usage_limit == 50
  - name: a code that could never be used is refused
    args: {code: OLD, value_bp: 500, last_day: "2001-01-03"}
    error: last_day has passed
  - name: the end of the calendar is refused in plain words
    args: {code: EVER, value_bp: 500, last_day: "9999-12-31"}
    error: last_day is too far ahead

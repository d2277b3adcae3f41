# yaml-language-server: $schema=tool.schema.json
name: create_discount
description: >-
  Create a code that shoppers can use at once, with no end date or usage limit. A percentage needs
  value_bp, a fixed_amount needs value_minor, and free_shipping takes neither.
service: discounts.create
rights: [discounts.write]
mutating: true
arguments:
  type: object
  required: [code]
  properties:
    code: {type: string, pattern: '\S', description: What shoppers type. Case does not matter.}
    title: {type: string, minLength: 1, description: Default is the code.}
    kind: {type: string, enum: [percentage, fixed_amount, free_shipping], default: percentage}
    value_bp: {type: integer, minimum: 1, maximum: 10000, description: "In basis points: 1000 is 10 %."}
    value_minor: {type: integer, minimum: 1, description: "In minor units: 500 is 5.00."}
    scope: {type: string, enum: [order, products, collections, categories], description: What it applies to. Default order.}
    target_ids: {type: array, items: {type: integer, minimum: 1}, description: Ids of those products or groups; not for the scope order.}
input:
  code: args.code
  title: args.title ?? args.code
  kind: 'args.kind == "fixed_amount" ? "fixed" : args.kind'
  value_bp: args.value_bp
  value_minor: args.value_minor
  scope: args.scope
  target_ids: args.target_ids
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

# Frozen: the stored batch of 1,000 rows is bound to this file.
name: coupon
description: Create a code for 5 % off, if a person approves.
service: discounts.create
rights: [discounts.write]
mutating: true
arguments:
  type: object
  required: [code]
  properties:
    code: {type: string}
input:
  code: args.code
  title: args.code
  kind: '"percentage"'
  value_bp: "500"
approval:
  when: "true"
  expires: 876000h

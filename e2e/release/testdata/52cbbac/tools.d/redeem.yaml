name: redeem
description: Refund part of an order against a voucher, which is worth 10.00.
service: orders.refund
rights: [orders.refund]
mutating: true
arguments:
  type: object
  required: [id, amount_minor, voucher]
  properties:
    id: {type: integer, minimum: 1}
    amount_minor: {type: integer, minimum: 1}
    voucher: {type: string}
sensitive: [voucher]
input:
  id: args.id
  amount_minor: args.amount_minor
budgets:
  - {name: per_voucher, amount: args.amount_minor, max: 1000, by: args.voucher}

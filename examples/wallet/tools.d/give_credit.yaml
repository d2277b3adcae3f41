# yaml-language-server: $schema=../../../tools.d/tool.schema.json
name: give_credit
description: Add store credit to a customer's wallet, in minor units.
service: wallet.credit
rights: [customers.read, orders.refund]
mutating: true
arguments:
  type: object
  required: [customer_id, amount_minor]
  properties:
    customer_id: {type: integer, minimum: 1}
    amount_minor: {type: integer, minimum: 1}
tests:
  - name: each credit adds to the balance
    setup:
      - args: {customer_id: 7, amount_minor: 1000}
    args: {customer_id: 7, amount_minor: 200}
    replies:
      wallet.get: {body: {data: {customer_id: 7, balance_minor: 500}}}
      wallet.credit:
        - {body: {data: {customer_id: 7, balance_minor: 1500}}}
        - {body: {data: {customer_id: 7, balance_minor: 1700}}}
    expect:
      - request.path == "/api/admin/x/wallet/7/credit" && request.body.amount_minor == 200
      - result.balance_minor == 1700

# yaml-language-server: $schema=../../../tools.d/tool.schema.json
name: get_wallet
description: A customer's store credit, in minor units.
service: wallet.get
rights: [customers.read]
mutating: false
arguments:
  type: object
  required: [customer_id]
  properties:
    customer_id: {type: integer, minimum: 1}
tests:
  - name: the balance is shown
    args: {customer_id: 7}
    reply: {body: {data: {customer_id: 7, balance_minor: 500}}}
    expect: result.balance_minor == 500
  - name: a customer has no wallet
    args: {customer_id: 8}
    reply: {status: 404, body: {error: {code: not_found, message: no such wallet}}}
    error: no such wallet

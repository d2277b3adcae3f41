# yaml-language-server: $schema=../../../../tools.d/tool.schema.json
kind: service
records:
  Wallet:
    type: object
    required: [customer_id, balance_minor]
    properties:
      customer_id: {type: integer}
      balance_minor: {type: integer}
      owner: {type: string, x-class: [email]}
shared:
  - &movement
    type: object
    required: [customer_id, amount_minor]
    properties:
      customer_id: {type: integer, minimum: 1}
      amount_minor: {type: integer, minimum: 1}
  - &wallet {name: wallet, service: wallet.get, input: {customer_id: request.customer_id}}
services:
  - name: wallet.get
    description: One customer's wallet.
    route: GET /api/admin/x/wallet/{customer_id}
    rights: [customers.read]
    input:
      type: object
      properties:
        customer_id: {type: integer, minimum: 1}
    output: {$ref: Wallet}

  - name: wallet.credit
    description: Add store credit to a customer's wallet.
    route: POST /api/admin/x/wallet/{customer_id}/credit
    rights: [orders.refund]
    input: *movement
    output: {$ref: Wallet}
    effect:
      record: wallet
      id: request.customer_id
      reads: [*wallet]
      measures: {credit_given: request.amount_minor}
      summary: ["Give {money request.amount_minor} of credit to {record}"]
      landed: after.balance_minor == before.balance_minor + request.amount_minor
      inverse:
        service: wallet.debit
        input: {customer_id: request.customer_id, amount_minor: request.amount_minor}

  - name: wallet.debit
    description: Take store credit from a customer's wallet.
    route: POST /api/admin/x/wallet/{customer_id}/debit
    rights: [orders.refund]
    input: *movement
    output: {$ref: Wallet}
    effect:
      record: wallet
      id: request.customer_id
      reads: [*wallet]
      summary: ["Take {money request.amount_minor} of credit from {record}"]
      landed: after.balance_minor == before.balance_minor - request.amount_minor

# yaml-language-server: $schema=../../../tools.d/tool.schema.json
kind: profile
name: goodwill
description: Answers customers, and makes up for a bad order with a little store credit.
extends: support
tools: [get_wallet, give_credit]
# The mask on emails and the tool undo_change come from support.
limits:
  - {measure: credit_given, max: 25.00 USD, by: record, over: approve}
  - {measure: credit_given, max: 200.00 USD, per: 24h}
tests:
  - name: the owner is masked
    tool: get_wallet
    args: {customer_id: 7}
    reply: &before {body: {data: {customer_id: 7, balance_minor: 500, owner: ava@example.com}}}
    expect: result.owner == "a•••@e•••.com"
  - name: a large credit waits for a person
    tool: give_credit
    args: {customer_id: 7, amount_minor: 4000}
    replies: {wallet.get: *before}
    error: $40.00 would pass the limit of $25.00
  - name: a credit is taken back
    tool: undo_change
    rights: [customers.read, orders.refund]
    setup:
      - {tool: give_credit, args: {customer_id: 7, amount_minor: 1000}}
    args: {row: 1}
    replies:
      wallet.get: [*before, &after {body: {data: {customer_id: 7, balance_minor: 1500}}}]
      wallet.credit: *after
      wallet.debit: *before
    expect:
      - result.complete
      - requests[0].path == "/api/admin/x/wallet/7/debit" && requests[0].body.amount_minor == 1000

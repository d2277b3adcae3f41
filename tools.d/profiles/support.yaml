# yaml-language-server: $schema=../tool.schema.json
kind: profile
name: support
description: Answers customers and puts their orders right, with small refunds.
tools:
  - store_info
  - find_order
  - list_orders
  - get_order
  - get_order_timeline
  - get_customer
  - list_products
  - get_product
  - refund_order
  - cancel_order
  - refund_return
  - update_order
  - resend_message
  - check_payment
  - list_contact_messages
  - answer_contact_message
  - my_limits
  - my_activity
  - undo_change
mask: [email, phone]
hide: [cost]
limits:
  - {measure: refunded, max: about 100 USD, by: record, over: approve}
  - {measure: refunded, max: about 500 USD, per: 24h}
  - {measure: redirected, max: about 300 USD, per: 24h, over: approve}
  - {measure: cancellations, max: 10, per: 24h, over: approve}
  - {measure: removals, max: 10, per: 24h, over: approve}
  - {measure: stock_change, max: 50, per: 24h, over: approve}
  - {measure: messages, max: 200, per: 24h}
  - {measure: outbound_text, max: 100, per: 24h}
  - {measure: changes, max: 200, per: 1h, over: approve}
rules:
  - service: orders.cancel
    when: before.payment_status == "paid"
    then: approve
    message: The customer has already paid.
tests:
  - name: a small refund runs, and the email is masked
    tool: refund_order
    args: {order_id: 6, amount_minor: 2500}
    expect: result.refunded.amount_minor == 2500 && result.email == "m•••@e•••.com"
  - name: small refunds of one order add up
    tool: refund_order
    setup:
      - args: {order_id: 6, amount_minor: 6000}
      - args: {order_id: 6, amount_minor: 4000}
    args: {order_id: 6, amount_minor: 1}
    error: held for approval
  - name: nobody can approve more than the day's refunds
    tool: refund_order
    args: {order_id: 10, amount_minor: 50001}
    error: over the limit
  - name: cancelling a paid order needs a person
    tool: cancel_order
    args: {order_id: 3}
    error: already paid
  - name: a customer is found by the whole email
    tool: list_orders
    args: {query: ava.carter@example.com}
    expect: result.total > 0

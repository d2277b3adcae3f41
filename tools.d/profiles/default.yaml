# yaml-language-server: $schema=../tool.schema.json
kind: profile
name: default
description: Binds whoever has no other profile. A person must approve whatever passes its limits.
tools: all
unmeasured: all
limits:
  - {measure: refunded, max: about 1000 USD, per: 24h, over: approve}
  - {measure: marked_paid, max: about 5000 USD, per: 24h, over: approve}
  - {measure: marked_unpaid, max: about 1000 USD, per: 24h, over: approve}
  - {measure: shipped_unpaid, max: about 2000 USD, per: 24h, over: approve}
  - {measure: ordered, max: about 2000 USD, per: 24h, over: approve}
  - {measure: redirected, max: about 1000 USD, per: 24h, over: approve}
  - {measure: price_change, max: 30, per: 7d, over: approve}
  - {measure: discount, max: 30, over: approve}
  - {measure: offers, max: 10, per: 24h, over: approve}
  - {measure: cancellations, max: 25, per: 24h, over: approve}
  - {measure: published, max: 50, per: 24h, over: approve}
  - {measure: identifiers, max: 25, per: 24h, over: approve}
  - {measure: removals, max: 50, per: 24h, over: approve}
  - {measure: stock_change, max: 5000, per: 24h, over: approve}
  - {measure: messages, max: 1000, per: 24h, over: approve}
  - {measure: outbound_text, max: 300, per: 24h, over: approve}
  - {measure: changes, max: 2000, per: 1h, over: approve}
rules:
  - service: orders.cancel
    when: before.payment_status == "paid"
    then: approve
    message: The customer has already paid.
tests:
  - name: a small refund runs
    tool: refund_order
    args: {order_id: 10, amount_minor: 1500}
    expect: result.refunded.amount_minor == 1500
  - name: a large refund waits for a person
    tool: refund_order
    args: {order_id: 10, amount_minor: 150000}
    error: held for approval

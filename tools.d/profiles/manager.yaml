# yaml-language-server: $schema=../tool.schema.json
kind: profile
name: manager
description: Does the daily work of the shop, on orders and on the catalogue.
tools:
  - daily_briefing
  - describe_shop
  - compare_sales
  - find_order
  - list_orders
  - get_order
  - get_order_timeline
  - get_customer
  - resend_message
  - update_group
  - take_order
  - edit_order_lines
  - check_payment
  - mark_order_paid
  - create_fulfillment
  - take_back_parcel
  - update_order
  - cancel_order
  - cancel_unpaid_orders
  - refund_order
  - refund_return
  - exchange_goods
  - get_product
  - launch_product
  - update_product
  - add_option_value
  - update_variant
  - reprice
  - curate_collection
  - update_pictures
  - update_category
  - translate
  - list_rates
  - set_shipping_rate
  - set_tax_rate
  - reorder_report
  - update_stock
  - list_offers
  - create_discount
  - schedule_sale
  - switch_offer
  - list_reviews
  - moderate_reviews
  - list_contact_messages
  - answer_contact_message
  - list_carts_to_recover
  - follow_up_carts
  - query
  - batch
  - my_limits
  - my_activity
  - undo_change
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
  - name: it ships an order that it has marked paid
    tool: batch
    rights: [orders.read, orders.fulfill]
    setup:
      - {tool: mark_order_paid, args: {order_id: 2}}
    args: {tool: create_fulfillment, rows: [{number: GC-000002}]}
    expect: result.changes == 1
  - name: refunds past 1,000.00 a day need a person
    tool: refund_order
    setup:
      - args: {order_id: 10, amount_minor: 100000}
    args: {order_id: 6, amount_minor: 1}
    error: held for approval
  - name: so does a price move past 30 %
    tool: update_variant
    args: {sku: TOTE-001, price_minor: 2799}
    error: held for approval
  - name: so do goods added at a line's own price, although theirs has been cut
    tool: edit_order_lines
    setup:
      - {tool: update_variant, args: {sku: TOTE-001, price_minor: 2800}}
    args: {number: GC-000003, lines: [{sku: TOTE-001, quantity: 54}]}
    error: $2,040.00 would pass the limit
  - name: so does more than 30 % off
    tool: create_discount
    args: {code: DEEP, value_bp: 3001}
    error: held for approval

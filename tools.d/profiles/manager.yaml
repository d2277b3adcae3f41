# yaml-language-server: $schema=../tool.schema.json
kind: profile
name: manager
description: Does the daily work of the shop, on orders and on the catalogue.
tools:
  - store_info
  - store_health
  - sales_report
  - list_top_products
  - list_abandoned_carts
  - list_customers
  - list_orders
  - get_order
  - get_order_timeline
  - mark_order_paid
  - mark_order_unpaid
  - create_fulfillment
  - ship_orders
  - update_tracking
  - mark_order_delivered
  - cancel_order
  - refund_order
  - record_return
  - refund_return
  - withdraw_return
  - add_order_note
  - update_order_contact
  - list_products
  - get_product
  - create_product
  - update_product
  - update_products
  - create_variant
  - set_variant_price
  - reprice
  - list_collections
  - create_collection
  - set_product_collections
  - list_low_stock_variants
  - get_variant_stock
  - list_locations
  - list_stock_movements
  - update_variant_inventory
  - update_stock
  - transfer_stock
  - list_discounts
  - create_discount
  - set_discount_active
  - my_limits
  - my_activity
  - undo_change
limits:
  - measure: refunded
    max: [1000.00 USD, 1000.00 EUR, 1000.00 GBP, 1000.00 CHF, 1500.00 CAD, 1500.00 AUD, 4000.00 AED, 80000.00 INR, 150000 JPY, 300.000 KWD]
    per: 24h
    over: approve
  - measure: marked_paid
    max: [5000.00 USD, 5000.00 EUR, 5000.00 GBP, 5000.00 CHF, 7500.00 CAD, 7500.00 AUD, 20000.00 AED, 400000.00 INR, 750000 JPY, 1500.000 KWD]
    per: 24h
    over: approve
  - measure: marked_unpaid
    max: [1000.00 USD, 1000.00 EUR, 1000.00 GBP, 1000.00 CHF, 1500.00 CAD, 1500.00 AUD, 4000.00 AED, 80000.00 INR, 150000 JPY, 300.000 KWD]
    per: 24h
    over: approve
  - measure: shipped_unpaid
    max: [2000.00 USD, 2000.00 EUR, 2000.00 GBP, 2000.00 CHF, 3000.00 CAD, 3000.00 AUD, 8000.00 AED, 160000.00 INR, 300000 JPY, 600.000 KWD]
    per: 24h
    over: approve
  - measure: redirected
    max: [1000.00 USD, 1000.00 EUR, 1000.00 GBP, 1000.00 CHF, 1500.00 CAD, 1500.00 AUD, 4000.00 AED, 80000.00 INR, 150000 JPY, 300.000 KWD]
    per: 24h
    over: approve
  - {measure: price_change, max: 30, per: 7d, over: approve}
  - {measure: discount, max: 30, over: approve}
  - {measure: offers, max: 10, per: 24h, over: approve}
  - {measure: cancellations, max: 25, per: 24h, over: approve}
  - {measure: published, max: 50, per: 24h, over: approve}
  - {measure: removals, max: 50, per: 24h, over: approve}
  - {measure: stock_change, max: 5000, per: 24h, over: approve}
  - {measure: messages, max: 1000, per: 24h, over: approve}
  - {measure: outbound_text, max: 300, per: 24h, over: approve}
  - {measure: changes, max: 2000, per: 1h}
rules:
  - service: orders.cancel
    when: before.payment_status == "paid"
    then: approve
    message: The customer has already paid.
tests:
  - name: it ships an order that it has marked paid
    tool: create_fulfillment
    setup:
      - {tool: mark_order_paid, args: {order_id: 2}}
    args: {order_id: 2}
    expect: result.status == "shipped"
  - name: refunds past 1,000.00 a day need a person
    tool: refund_order
    setup:
      - args: {order_id: 10, amount_minor: 100000}
    args: {order_id: 6, amount_minor: 1}
    error: held for approval
  - name: so does a price move past 30 %
    tool: set_variant_price
    args: {variant_id: 1, price_minor: 2799}
    error: held for approval
  - name: so does more than 30 % off
    tool: create_discount
    args: {code: DEEP, value_bp: 3001}
    error: held for approval

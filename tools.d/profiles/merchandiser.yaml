# yaml-language-server: $schema=../tool.schema.json
kind: profile
name: merchandiser
description: Keeps the catalogue, stock and discounts. It changes no order and moves no money.
tools:
  - describe_shop
  - get_product
  - launch_product
  - update_product
  - update_products
  - add_option_value
  - update_variant
  - reprice
  - curate_collection
  - update_pictures
  - update_category
  - translate
  - reorder_report
  - count_sheet
  - update_stock
  - list_offers
  - create_discount
  - schedule_sale
  - switch_offer
  - query
  - batch
  - my_limits
  - my_activity
  - undo_change
hide: [email, phone, name, address]
limits:
  - {measure: price_change, max: 20, per: 7d, over: approve}
  - {measure: discount, max: 20, over: approve}
  - {measure: offers, max: 5, per: 24h, over: approve}
  - {measure: published, max: 25, per: 24h, over: approve}
  - {measure: identifiers, max: 10, per: 24h, over: approve}
  - {measure: removals, max: 25, per: 24h, over: approve}
  - {measure: stock_change, max: 2000, per: 24h, over: approve}
  - {measure: outbound_text, max: 200, per: 24h, over: approve}
  - {measure: changes, max: 2000, per: 1h, over: approve}
tests:
  - name: a small cut runs
    tool: update_variant
    args: {sku: TOTE-001, price_minor: 3200}
    expect: result.price == "$32.00"
  - name: small cuts are measured from where the price started
    tool: update_variant
    setup:
      - args: {sku: TOTE-001, price_minor: 3400}
    args: {sku: TOTE-001, price_minor: 3100}
    error: 22.5 % would pass the limit of 20 %
  - name: a deep discount needs a person
    tool: create_discount
    args: {code: HALF, value_bp: 5000}
    error: held for approval
  - name: it cannot read orders
    tool: get_order
    args: {id: 1}
    error: does not have it

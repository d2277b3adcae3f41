# yaml-language-server: $schema=../tool.schema.json
kind: profile
name: merchandiser
description: Keeps the catalogue, stock and discounts. It does not touch orders or their money.
tools:
  - store_info
  - sales_report
  - list_top_products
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
hide: [email, phone, name, address]
limits:
  - {measure: price_change, max: 20, per: 7d, over: approve}
  - {measure: discount, max: 20, over: approve}
  - {measure: offers, max: 5, per: 24h, over: approve}
  - {measure: published, max: 25, per: 24h, over: approve}
  - {measure: removals, max: 25, per: 24h, over: approve}
  - {measure: stock_change, max: 2000, per: 24h, over: approve}
  - {measure: outbound_text, max: 200, per: 24h, over: approve}
  - {measure: changes, max: 2000, per: 1h}
tests:
  - name: a small cut runs
    tool: set_variant_price
    args: {variant_id: 1, price_minor: 3200}
    expect: result.price.amount_minor == 3200
  - name: small cuts are measured from where the price started
    tool: set_variant_price
    setup:
      - args: {variant_id: 1, price_minor: 3400}
    args: {variant_id: 1, price_minor: 3100}
    error: 22.5 % would pass the limit of 20 %
  - name: a deep discount needs a person
    tool: create_discount
    args: {code: HALF, value_bp: 5000}
    error: held for approval
  - name: it cannot read orders
    tool: get_order
    args: {id: 1}
    error: does not have it

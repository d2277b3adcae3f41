# yaml-language-server: $schema=../tool.schema.json
kind: profile
name: analyst
description: Answers questions about sales and stock. It changes nothing and sees nobody's personal data.
tools:
  - describe_shop
  - daily_briefing
  - compare_sales
  - list_orders
  - get_order
  - list_abandoned_carts
  - get_product
  - list_offers
  - reorder_report
  - list_stock_movements
  - query
  - my_limits
hide: [email, phone, name, address, metadata]
tests:
  - name: an order comes without its customer
    tool: get_order
    args: {id: 1}
    expect: result.total.amount_minor == 5400 && result.email == nil && result.address == nil
  - name: a search does not spell out a name
    tool: list_orders
    args: {query: ava}
    expect: result.total == 0
  - name: it cannot refund
    tool: refund_order
    args: {order_id: 6, amount_minor: 1}
    error: does not have it

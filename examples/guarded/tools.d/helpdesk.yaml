# yaml-language-server: $schema=../../../tools.d/tool.schema.json
kind: profile
name: helpdesk
description: Answers customers, gives small refunds and corrects prices.
tools: [list_orders, get_order, refund_order, list_products, get_product, set_variant_price, my_limits]
hide: [email]
limits:
  - {measure: refunded, max: 100.00 USD, by: record, over: approve}
  - {measure: refunded, max: 500.00 USD, per: 24h}
  - {measure: price_change, max: 20, per: 7d, over: approve}

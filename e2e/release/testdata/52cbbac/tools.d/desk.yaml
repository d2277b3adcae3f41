kind: profile
name: desk
description: Refunds, prices and stock, each within a limit of another kind.
tools: [refund_order, set_variant_price, update_variant_inventory, receive]
limits:
  - {measure: refunded, max: 50.00 USD, by: record}
  - {measure: refunded, max: 100.00 USD, per: 24h}
  - {measure: price_change, max: 20, per: 7d}
  - {measure: stock_change, max: 300, per: 24h, by: caller}

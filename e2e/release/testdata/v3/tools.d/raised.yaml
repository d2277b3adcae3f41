# The stored trail has an adjustment of this limit.
kind: profile
name: raised
description: Refunds 10.00 in all.
tools: [refund]
limits:
  - {measure: refunded, max: 10.00 USD}

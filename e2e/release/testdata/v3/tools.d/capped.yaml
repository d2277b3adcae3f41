# The limit has no period, so the stored usage counts on any day.
kind: profile
name: capped
description: Refunds 10.00 in all.
tools: [order, refund]
limits:
  - {measure: refunded, max: 10.00 USD}

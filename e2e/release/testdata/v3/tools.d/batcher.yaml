kind: profile
name: batcher
description: Sends batches.
tools: [batch, coupon, sql, weigh]
limits:
  - {measure: changes, max: 2000}

kind: profile
name: pricing
description: Changes prices, a few more than the half-made plan has.
tools: [reprice]
limits:
  - {measure: price_change, max: 20, per: 7d}
  - {measure: changes, max: 45, per: 24h}

# yaml-language-server: $schema=tool.schema.json
name: store_info
title: Store information
description: >-
  Learn the shop's currency, its languages, and which payment methods and fulfillment
  providers it can use. Call it before you quote or set any amount.
service: store.settings
rights: []
mutating: false
result: |
  {
    currency: data.currency,
    default_language: data.default_language,
    languages: data.languages,
    payment_methods: map(filter(data.payment_methods, #.configured), #.code),
    fulfillment_providers: map(filter(data.fulfillment_providers, #.configured), #.code),
    engine_version: data.version,
  }
tests:
  - name: only configured payment methods are named
    expect:
      - result.currency == "USD" && result.languages == ["en", "es"]
      - sort(result.payment_methods) == ["card", "cod"]
  - name: an argument is refused
    args: {currency: EUR}
    error: currency

# yaml-language-server: $schema=../tool.schema.json
name: list_rates
title: List rates
description: Shipping and tax rates.
service: shipping.zones
rights: [shipping.read, taxes.read, categories.read]
mutating: false
lookups:
  settings: {service: store.settings}
  taxes: {service: tax_rates.list}
  categories: {service: categories.get, for_each: "uniq(filter(map(taxes, #.category_id), # != nil))", input: {id: "item ?? 0"}}
result: |
  {
    flat_shipping: any(data, any(#.rates ?? [], #.active != false)) ? nil : money(settings.flat_shipping),
    zones: map(data, ({
      name: #.zone.name,
      countries: #.zone.countries,
      states: len(#.zone.states ?? []) > 0 ? #.zone.states : nil,
      off: #.zone.active == false ? true : nil,
      rates: map(#.rates ?? [], merge(
        pick(#, "id", "name", "handling_fee_minor", "min_subtotal_minor", "max_subtotal_minor", "min_weight_grams", "max_weight_grams", "group_id"),
        {price: money(#.price), off: #.active == false ? true : nil})),
    })),
    prices_include_tax: settings.prices_include_tax,
    taxes: map(taxes, {
      let rate = #;
      merge(pick(rate, "name", "rate_bp", "country", "state", "product_id"),
        {category: find(categories, #.id == rate.category_id)?.full_name, off: rate.active ? nil : true})
    }),
  }
tests:
  - name: a shop without rates has flat shipping
    expect: result.flat_shipping == "$6.00" && len(result.zones) == 0 && len(result.taxes) == 4
  - name: the first rate ends it
    setup:
      - {tool: set_shipping_rate, args: {zone: UK, countries: [GB], name: Post, price_minor: 900}}
    expect: result.flat_shipping == nil && result.zones[0].rates[0].price == "$9.00"
  - name: it needs the right to read taxes
    rights: [shipping.read]
    error: taxes.read

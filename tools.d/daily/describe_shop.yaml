# yaml-language-server: $schema=../tool.schema.json
name: describe_shop
title: Describe the shop
description: The shop's currency and time zone, and the names of its collections, categories, locations and customer groups.
rights: [collections.read, categories.read, locations.read, groups.read]
mutating: false
lookups:
  shop: {service: store.profile}
  today: {service: store.period, input: {name: '"today"'}}
  collections: {service: collections.list, input: {limit: 200}}
  categories: {service: categories.list, input: {flat: 1, limit: 200}}
  locations: {service: locations.list}
  groups: {service: groups.list}
result: |
  {
    name: shop.name,
    currency: shop.currency,
    minor_units: "1999 is " + money(1999, shop.currency),
    time_zone: today.time_zone,
    today: today.first_day,
    collections: map(collections, #.title),
    categories: map(take(categories, 200), #.full_name),
    locations: map(filter(locations, #.active), ({code: #.code, name: #.name, main: #.is_default ? true : nil})),
    groups: map(groups, ({name: #.name, members: #.members, tax_exempt: #.tax_exempt ? true : nil})),
  }
tests:
  - name: it gives the names that other tools take
    expect: |
      "Gifts" in result.collections && "Bags" in result.categories && result.minor_units == "1999 is $19.99"
  - name: it needs its rights
    rights: []
    error: collections.read

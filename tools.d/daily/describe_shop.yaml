# yaml-language-server: $schema=../tool.schema.json
name: describe_shop
title: Describe the shop
description: Currency, time zone, collections, categories, locations and groups.
service: collections.list
rights: [collections.read, categories.read, locations.read, groups.read]
mutating: false
arguments:
  type: object
  properties:
    collections_offset: {type: integer, minimum: 0}
lookups:
  shop: {service: store.profile}
  today: {service: store.period, input: {name: '"today"'}}
  categories: {service: categories.list, input: {flat: 1, limit: 200}}
  locations: {service: locations.list}
  groups: {service: groups.list}
input: {limit: 200, offset: args.collections_offset}
result: |
  {
    name: shop.name,
    currency: shop.currency,
    minor_units: "1999 is " + money(1999, shop.currency),
    time_zone: today.time_zone,
    today: today.first_day,
    collections: map(data, ({id: #.id, title: #.title, slug: #.slug})),
    next_collections_offset: nextOffset(meta),
    categories: map(take(categories, 200), #.full_name),
    more_categories: len(categories) >= 200 ? "There may be more; any category can be given by its name." : nil,
    locations: map(locations, ({
      id: #.id,
      code: #.code,
      name: #.name,
      main: #.is_default ? true : nil,
      closed: #.active ? nil : true,
      on_hand: #.on_hand,
      reserved: #.reserved,
      skus: #.skus,
    })),
    groups: map(groups, ({name: #.name, members: #.members, tax_exempt: #.tax_exempt ? true : nil})),
  }
tests:
  - name: it gives the names that other tools take
    expect: |
      "Gifts" in map(result.collections, #.title) && "Bags" in result.categories &&
      result.minor_units == "1999 is $19.99"
  - name: collections come in pages, with their ids
    args: {collections_offset: 2}
    expect:
      - len(result.collections) == 1 && result.next_collections_offset == nil
      - result.collections[0].id == 3 && result.collections[0].slug == "gifts"
  - name: the main location and the closed one are marked
    expect:
      - result.locations[0].id == 1 && result.locations[0].main == true && result.locations[0].on_hand > 0
      - result.locations[0].closed == nil && result.locations[2].closed == true
  - name: it needs its rights
    rights: []
    error: collections.read

# yaml-language-server: $schema=../tool.schema.json
name: list_locations
title: List locations
description: >-
  Find the places that hold stock and the location ids that the stock tools need, each with its
  total units. An inactive location can give stock but not take any.
service: locations.list
rights: [locations.read]
mutating: false
result: |
  {
    locations: map(data, ({
      id: #.id,
      code: #.code,
      name: #.name,
      active: #.active,
      is_default: #.is_default,
      on_hand: #.on_hand,
      reserved: #.reserved,
      skus: #.skus,
    })),
  }
tests:
  - name: the default and the closed one are marked
    expect:
      - result.locations[0].code == "main" && result.locations[0].is_default
      - result.locations[2].active == false
  - name: a caller without the right is refused
    rights: [inventory.read]
    error: locations.read

# yaml-language-server: $schema=../tool.schema.json
name: ship_orders
title: Ship orders
description: Ship the rest of each order, paid or not. Customers are told; no undo.
rights: [orders.read, orders.fulfill]
mutating: true
arguments:
  type: object
  required: [orders]
  properties:
    orders:
      type: array
      minItems: 1
      items:
        type: object
        required: [number]
        properties:
          number: {type: string}
          tracking: {type: string}
          carrier: {type: string}
lookups:
  orders: {service: orders.find, for_each: args.orders, input: {number: item.number}}
guards:
  - require: |
      len(groupBy(orders, #.number)) == len(orders)
    message: Nothing was shipped, because these orders are listed twice
    naming: |
      sort(map(filter(values(groupBy(orders, #.number)), len(#) > 1), #[0].number))
  - require: |
      all(orders, #.status in ["confirmed", "partial"])
    message: Nothing was shipped, because these orders are not ready to ship
    naming: |
      map(filter(orders, #.status not in ["confirmed", "partial"]), #.number + " is " + #.status)
steps:
  - name: parcels
    service: orders.fulfill
    for_each: |
      map(args.orders, merge(#, {id: orders[#index].id}))
    input:
      order_id: item.id
      provider: '"manual"'
      tracking: item.tracking
      carrier: item.carrier
result: |
  {row: plan.row, shipped: plan.changes}
tests:
  - name: each order gets its parcel
    args: {orders: [{number: GC-000003, tracking: 1Z1}, {number: GC-000004, tracking: 1Z2}]}
    expect:
      - result.shipped == 2
      - |
        sort(map(requests, #.body.tracking)) == ["1Z1", "1Z2"]
  - name: one that is not ready stops them all
    args: {orders: [{number: GC-000003}, {number: GC-000005}]}
    error: GC-000005 is shipped
  - name: so does one that is listed twice
    args: {orders: [{number: GC-000003}, {number: GC-000003}]}
    error: GC-000003

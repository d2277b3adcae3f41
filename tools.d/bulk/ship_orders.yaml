# yaml-language-server: $schema=../tool.schema.json
name: ship_orders
description: >-
  Ship all that is left of each of these orders, as one parcel with its tracking number. Customers
  are told, and it cannot be undone. Payment is not checked. For part of an order, use create_fulfillment.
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
        required: [order_id]
        properties:
          order_id: {type: integer, minimum: 1}
          tracking: {type: string}
          carrier: {type: string, description: Default is a guess from the number.}
lookups:
  orders: {service: orders.get, for_each: args.orders, input: {id: item.order_id}}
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
    for_each: args.orders
    input:
      order_id: item.order_id
      provider: '"manual"'
      tracking: item.tracking
      carrier: item.carrier
result: |
  {row: plan.row, shipped: plan.changes}
tests:
  - name: each order gets its parcel
    args: {orders: [{order_id: 3, tracking: 1Z1}, {order_id: 4, tracking: 1Z2}]}
    expect:
      - result.shipped == 2
      - |
        sort(map(requests, #.body.tracking)) == ["1Z1", "1Z2"]
  - name: one that is not ready stops them all
    args: {orders: [{order_id: 3}, {order_id: 5}]}
    error: GC-000005 is shipped
  - name: so does one that is listed twice
    args: {orders: [{order_id: 3}, {order_id: 3}]}
    error: GC-000003

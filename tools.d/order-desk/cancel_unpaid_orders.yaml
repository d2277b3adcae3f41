# yaml-language-server: $schema=../tool.schema.json
name: cancel_unpaid_orders
title: Cancel unpaid orders
description: >-
  Cancel pending orders unpaid for days, after asking the gateway. Cash on delivery stays. Customers
  are told; no undo.
rights: [orders.read, orders.write]
mutating: true
arguments:
  type: object
  properties:
    days: {type: integer, minimum: 1, maximum: 3650, default: 7}
lookups:
  orders: {service: orders.list, all: true, input: {status: '"pending"'}}
guards:
  # Because policy reads these two fields, an order that is paid while the plan runs is left alone.
  - require: |
      all(orders, #.status == "pending" && #.payment_status != "paid")
    message: A pending order is marked paid; ask a person to look at it first.
steps:
  - name: cancelled
    service: orders.cancel
    for_each: orders
    if: date(item.created_at) < now() - duration(string(args.days * 24) + "h")
    input: {id: item.id}
result: |
  {row: plan.row, cancelled: plan.changes, numbers: map(filter(steps.cancelled, # != nil), #.number)}
tests:
  - name: an old pending order goes, and cash on delivery stays
    expect: |
      "GC-000454" in result.numbers && "GC-000002" not in result.numbers
  - name: an order that the gateway was paid for stays
    expect: |
      "GC-000001" not in result.numbers && toJSON(result) contains "GC-000001 was not cancelled"
  - name: none is that old
    args: {days: 400}
    expect: result.cancelled == 0
  - name: today's orders cannot be swept up
    args: {days: 0}
    error: days

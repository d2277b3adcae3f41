# yaml-language-server: $schema=../tool.schema.json
name: get_customer
title: Customer history
description: A customer's spend and orders, by whole email or name.
rights: [customers.read, orders.read]
mutating: false
arguments:
  type: object
  required: [customer]
  properties:
    customer: {type: string}
    with_groups: {type: boolean}
lookups:
  person: {service: customers.find, input: {customer: args.customer}}
  orders: {service: orders.list, input: {email: person.email, limit: 10}}
  groups: {service: customers.groups, if: args.with_groups == true, input: {email: person.email}}
result: |
  {
    email: person.email,
    name: untrusted(person.name),
    orders: person.orders,
    spent: money(person.spent),
    first_order_at: person.first_order_at,
    groups: groups == nil ? nil : map(groups, #.name),
    latest: map(orders, ({number: #.number, placed: #.created_at, status: #.status, payment: #.payment_status, total: money(#.total)})),
  }
tests:
  - name: it has the orders and the groups
    args: {customer: ava.carter@example.com, with_groups: true}
    expect: len(result.latest) > 0 && result.groups == ["Wholesale"]
  - name: a part of an email finds nobody, and names nobody
    profile: support
    args: {customer: ava.carter@}
    error: no customer has

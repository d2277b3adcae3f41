# yaml-language-server: $schema=tool.schema.json
name: list_customers
title: List customers
description: >-
  Look up people who have ordered, most recent first, with their order count and what they have paid
  net of refunds. For their orders, give list_orders the email, or the name if emails are masked.
service: customers.list
rights: [customers.read]
mutating: false
arguments:
  type: object
  properties:
    query: {type: string, description: Part of a name or email. A name counts only the orders under it.}
    sort: {type: string, enum: [orders, spent, first_order_at, last_order_at]}
    descending: {type: boolean}
    limit: {type: integer, default: 20, description: "At most 200."}
    offset: {type: integer, minimum: 0, description: From next_offset.}
input:
  q: args.query
  sort: args.sort
  order: 'args.sort != nil && args.descending == true ? "desc" : nil'
  limit: "args.limit > 0 ? min(args.limit, 200) : 20"
  offset: args.offset
result: |
  {total: meta.total, next_offset: nextOffset(meta), customers: data}
tests:
  - name: an email finds its customer
    args: {query: ava.carter@example.com}
    expect: result.total == 1 && result.customers[0].email == "ava.carter@example.com"
  - name: a page says where the next starts
    args: {limit: 2, offset: 2}
    expect: len(result.customers) == 2 && result.next_offset == 4
  - name: the best customers can come first
    args: {sort: spent, descending: true, limit: 2}
    expect: request.query.order == "desc" && result.customers[0].spent.amount_minor > result.customers[1].spent.amount_minor
  - name: it needs customers.read
    rights: []
    error: customers.read

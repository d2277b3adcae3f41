# yaml-language-server: $schema=../tool.schema.json
name: query
title: Ask anything
description: >-
  Read sales, products, stock and more with one SQLite SELECT. Sum and filter in SQL: long answers
  are cut. *_minor is in minor units, where 1999 is {money 1999}; *_bp is in hundredths of a percent.
  day is YYYY-MM-DD in shop time, *_at is UTC datetime(). Flags are 0 or 1, and empty text is NULL. 7/2 is 3.
  fold(text) ignores case.
service: shop.query
rights: []
mutating: false
arguments:
  type: object
  required: [sql]
  properties:
    sql: {type: string}
tests:
  - name: it joins orders and products
    args: {sql: "select v.sku, count(*) from order_lines l join variants v on v.id = l.variant_id where v.sku = 'TOTE-001'"}
    rights: [orders.read, catalog.read]
    expect: result.rows[0][0] == "TOTE-001" && result.rows[0][1] > 0 && !result.more
  - name: times compare with SQLite's own, and a count that the store leaves out is 0
    args: {sql: "select sum(created_at <> datetime(created_at)), (select sum(returned_quantity is null) from order_lines) from orders"}
    rights: [orders.read]
    expect: result.rows == [[0, 0]]
  - name: a table needs its rights
    args: {sql: select count(*) from orders}
    error: needs the rights orders.read
  - name: a concealed column is not there
    profile: analyst
    args: {sql: select email from orders}
    rights: [orders.read]
    error: conceals the column orders.email
  - name: nothing is written
    args: {sql: delete from orders}
    error: must be one SELECT

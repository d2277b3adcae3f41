# yaml-language-server: $schema=../tool.schema.json
name: batch
title: Change many records
description: >-
  Call a writing tool for up to 10,000 rows, with one approval and, if it has undo, one undo. Give rows, each one
  call's arguments, or select: query's SQL, with columns named AS arguments and no NULL.
  One bad row refuses all.
service: self.batch
rights: []
mutating: true
arguments:
  type: object
  required: [tool]
  properties:
    tool: {type: string}
    rows: {type: array, items: {type: object, additionalProperties: true}}
    select: {type: string}
tests:
  - name: each row is one call
    rights: [catalog.read, catalog.write]
    args: {tool: update_variant, rows: [{sku: MUG-001, cost_minor: 950}, {sku: TOTE-001, cost_minor: 1600}]}
    expect: result.changes == 2 && len(result.examples) == 2
  - name: a select picks the rows
    rights: [catalog.read, catalog.write]
    args: {tool: update_variant, select: "select sku, price_minor + 1 as price_minor from variants where sku = 'TOTE-001'"}
    expect: result.changes == 1
  - name: every bad row is named
    rights: [catalog.read, catalog.write]
    args: {tool: update_variant, rows: [{sku: NO-SUCH, cost_minor: 1}, {sku: MUG-001, cost_minor: 950}, {sku: TOTE-001, cost: 1}]}
    error: 2 of 3 rows are bad
  - name: it takes the rights of the tool
    args: {tool: refund_order, rows: [{order_id: 6}]}
    error: lacks the right orders.refund

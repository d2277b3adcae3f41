# yaml-language-server: $schema=../tool.schema.json
name: reorder_report
title: What to reorder
description: What to reorder first, by 30 days' sales.
service: reports.reorder
rights: [catalog.read, reports.read]
mutating: false
arguments:
  type: object
  properties:
    days: {type: integer, minimum: 1, default: 30, description: For stock to last.}
    vendor: {type: string}
    offset: {type: integer, minimum: 0, default: 0}
input: {days: args.days, vendor: args.vendor, limit: 25, offset: args.offset}
result: |
  {total: meta.total, next_offset: nextOffset(meta), variants: omit(data, "variant_id")}
tests:
  - name: what is oversold comes up, and what is plentiful does not
    expect: |
      any(result.variants, #.sku == "TRAY-001" && #.reorder >= 2) && none(result.variants, #.sku == "TOTE-001")
  - name: it needs its rights
    rights: []
    error: catalog.read

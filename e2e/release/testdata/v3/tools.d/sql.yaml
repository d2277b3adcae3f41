name: sql
description: Run a SELECT. A batch's select needs such a tool.
service: shop.query
rights: []
mutating: false
arguments:
  type: object
  required: [sql]
  properties:
    sql: {type: string}

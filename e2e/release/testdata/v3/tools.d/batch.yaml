# Frozen: the stored batches are bound to this file.
name: batch
description: Call a writing tool for many rows.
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

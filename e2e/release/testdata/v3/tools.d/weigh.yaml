# Frozen: the stored batches are bound to this file.
name: weigh
description: Change a variant's weight. Past 100 kg a person must approve.
service: variants.update
rights: [catalog.read, catalog.write]
mutating: true
arguments:
  type: object
  required: [id, weight_grams]
  properties:
    id: {type: integer, minimum: 1}
    weight_grams: {type: integer, minimum: 0}
approval:
  when: args.weight_grams > 100000
  expires: 876000h

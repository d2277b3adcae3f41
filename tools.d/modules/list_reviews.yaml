# yaml-language-server: $schema=../tool.schema.json
name: list_reviews
title: List reviews
description: Shoppers' reviews.
service: reviews.list
rights: [reviews.read]
mutating: false
arguments:
  type: object
  properties:
    status: {type: string, enum: [pending, approved, rejected], default: pending}
    offset: {type: integer, minimum: 0}
input: {status: args.status, limit: 10, offset: args.offset}
result: |
  {
    total: meta.total,
    next_offset: nextOffset(meta),
    reviews: map(data, ({id: #.id, product: #.product, stars: #.rating, bought_it: #.verified, title: #.title, body: #.body, reply: #.reply})),
  }
tests:
  - name: their text is marked as the public's
    expect: |
      result.total == 2 && all(result.reviews, #.body startsWith "<untrusted>" && #.body endsWith "</untrusted>")
  - name: it needs its rights
    rights: []
    error: reviews.read

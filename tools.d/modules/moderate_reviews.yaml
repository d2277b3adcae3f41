# yaml-language-server: $schema=../tool.schema.json
name: moderate_reviews
title: Moderate reviews
description: Approve or reject reviews. Any reply is public.
rights: [reviews.read, reviews.moderate]
mutating: true
arguments:
  type: object
  required: [reviews]
  properties:
    reviews:
      type: array
      minItems: 1
      items:
        type: object
        required: [id, status]
        properties:
          id: {type: integer}
          status: {type: string, enum: [approved, rejected]}
          reply: {type: string}
lookups:
  known: {service: reviews.list, all: true}
guards:
  - require: |
      let ids = groupBy(known, string(#.id));
      all(args.reviews, ids[string(#.id)] != nil) && len(groupBy(args.reviews, string(#.id))) == len(args.reviews)
    message: Each id must be a review's, and stand once; see list_reviews.
steps:
  - name: verdicts
    service: reviews.update
    for_each: args.reviews
    input:
      id: item.id
      product_id: |
        find(known, #.id == item.id)?.product_id
      status: item.status
      reply: item.reply
result: |
  {row: plan.row, changed: plan.changes}
tests:
  - name: one is approved with a reply, and one rejected
    args: {reviews: [{id: 1, status: approved, reply: Thank you.}, {id: 2, status: rejected}]}
    expect: |
      result.changed == 2 && all(requests, #.body.product_id == nil)
  - name: an unknown review stops them all
    args: {reviews: [{id: 1, status: approved}, {id: 99, status: rejected}]}
    error: Each id must be a review's

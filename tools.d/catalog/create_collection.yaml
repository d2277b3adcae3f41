# yaml-language-server: $schema=../tool.schema.json
name: create_collection
title: Create a collection
description: >-
  Create an empty collection, which shoppers may see at once. Look at list_collections first for
  one that fits. Put products in it with set_product_collections.
service: collections.create
rights: [collections.write]
mutating: true
arguments:
  type: object
  required: [title]
  properties:
    title: {type: string, pattern: '\S'}
    slug: {type: string, minLength: 1, description: Its name in a URL. Default is made from the title.}
    description: {type: string, description: Shown to shoppers.}
result: |
  {id: data.id, title: data.title, slug: data.slug}
tests:
  - name: the slug comes from the title
    args: {title: Winter Sale}
    expect: result.slug == "winter-sale"
  - name: a slug that is taken is refused
    args: {title: Gifts}
    error: conflict

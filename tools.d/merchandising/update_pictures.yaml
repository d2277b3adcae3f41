# yaml-language-server: $schema=../tool.schema.json
name: update_pictures
title: Edit pictures
description: Add, remove or put first a product's pictures, by URL, or list them.
rights: [catalog.read, media.read, media.write]
mutating: true
arguments:
  type: object
  required: [product]
  properties:
    product: {type: string}
    first: {type: string}
    add: {type: array, items: {type: string}}
    remove: {type: array, items: {type: string}}
lookups:
  found: {service: products.find, input: {product: args.product}}
  gallery: {service: products.media, input: {id: found.id}}
guards:
  - require: |
      all(args.remove ?? [], # in map(gallery, #.url))
    message: The product does not have a picture that is to be removed. It has these
    naming: |
      map(gallery, #.url)
  - require: |
      none(args.remove ?? [], # == args.first || # in (args.add ?? []))
    message: A picture cannot both stay and be removed.
  - require: |
      all(concat([args.first], args.add ?? []), # == nil || # in map(gallery, #.url) || # matches "^https?://[^\\s]+$")
    message: Each picture is an address that starts with https:// or http://.
steps:
  - name: linked
    service: media.link
    for_each: |
      filter(uniq(concat([args.first], args.add ?? [])), # != nil && # not in map(gallery, #.url))
    input: {url: 'item ?? ""', alt: found.title}
  - name: arranged
    service: products.set_media
    if: args.first != nil || len(args.add ?? []) + len(args.remove ?? []) > 0
    input:
      id: found.id
      # A new first picture is the first that was linked.
      media_ids: |
        let kept = map(filter(gallery, #.url not in (args.remove ?? [])), #.id);
        let added = map(steps.linked, #.id);
        let leading = args.first == nil ? [] : take(concat(map(filter(gallery, #.url == args.first), #.id), added), 1);
        uniq(concat(leading, kept, added))
      removing: |
        map(filter(gallery, #.url in (args.remove ?? [])), #.id)
result: |
  {row: plan.row, pictures: map(steps.arranged ?? gallery, #.url)}
tests:
  - name: a picture goes first, and the others stay
    args: {product: TOTE-001, first: "https://example.com/a.jpg", add: ["https://example.com/b.jpg"]}
    expect: len(result.pictures) == 3 && result.pictures[0] == args.first && result.pictures[2] == args.add[0]
  - name: a picture is removed
    setup:
      - args: {product: TOTE-001, add: ["https://example.com/b.jpg"]}
    args: {product: TOTE-001, remove: ["https://example.com/b.jpg"]}
    expect: len(result.pictures) == 1
  - name: the pictures are listed
    args: {product: TOTE-001}
    expect: len(result.pictures) == 1 && len(requests) == 0
  - name: an unknown picture is not removed
    args: {product: TOTE-001, remove: ["https://example.com/b.jpg"]}
    error: does not have a picture

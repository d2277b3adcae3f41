# yaml-language-server: $schema=../tool.schema.json
name: curate_collection
title: Curate a collection
description: Add, remove or put first a collection's products, by title or SKU.
rights: [catalog.read, collections.read, collections.write]
mutating: true
arguments:
  type: object
  required: [collection]
  properties:
    collection: {type: string}
    create: {type: boolean}
    first: {type: array, items: {type: string}}
    add: {type: array, items: {type: string}}
    remove: {type: array, items: {type: string}}
    rename_to: {type: string}
    slug: {type: string}
    description: {type: string}
lookups:
  found: {service: collections.find, if: args.create != true, input: {collection: args.collection}}
  size: {service: collections.size, if: found != nil, input: {id: "found?.id"}}
  # Products join a long collection one by one, which spares reading it.
  members:
    service: collections.products
    if: size != nil && (size.total <= 200 || len(args.first ?? []) + len(args.remove ?? []) > 0)
    all: true
    input: {id: "found?.id"}
  front: {service: collections.products, if: size != nil && members == nil, input: {id: "found?.id", limit: 5}}
  leading: {service: products.find, for_each: "args.first ?? []", input: {product: item}}
  joining: {service: products.find, for_each: "args.add ?? []", input: {product: item}}
  leaving: {service: products.find, for_each: "args.remove ?? []", input: {product: item}}
  panel: {service: store.panel}
guards:
  - require: |
      none(concat(leading, joining), #.id in map(leaving, #.id))
    message: A product cannot both stay and be removed.
steps:
  - name: created
    service: collections.create
    if: found == nil
    input: {title: args.collection, slug: args.slug, description: args.description}
  - name: filled
    service: collections.set_products
    if: found == nil && len(leading) + len(joining) > 0
    input:
      id: steps.created?.id
      product_ids: |
        uniq(map(concat(leading, joining), #.id))
  - name: curated
    service: collections.set_products
    if: members != nil && len(leading) + len(joining) + len(leaving) > 0
    input:
      id: found?.id
      product_ids: |
        let gone = map(leaving, #.id);
        filter(uniq(map(concat(leading, members ?? [], joining), #.id)), # not in gone)
      removing: |
        map(leaving, #.id)
  - name: joined
    service: products.set_collections
    for_each: |
      front == nil ? [] : filter(uniq(joining), none(#.collections, #.id == found?.id))
    input:
      id: item.id
      collection_ids: |
        concat(map(item.collections, #.id), [found?.id ?? 0])
  - name: renamed
    service: collections.update
    if: found != nil && (args.rename_to != nil || args.slug != nil || args.description != nil)
    input: {id: "found?.id", title: args.rename_to, slug: args.slug, description: args.description}
result: |
  let gone = map(leaving, #.id);
  let kept = filter(uniq(map(concat(leading, members ?? front ?? [], joining), ({id: #.id, title: #.title}))), #.id not in gone);
  {
    row: plan.row,
    collection_id: found?.id ?? steps.created?.id,
    slug: steps.created?.slug ?? steps.renamed?.slug ?? found?.slug,
    products: front == nil ? len(kept) : (size?.total ?? 0) + len(steps.joined),
    first: map(take(kept, 5), #.title),
    link: panel == nil ? nil : panel.collections + string(found?.id ?? steps.created?.id),
  }
tests:
  - name: a product goes first, and nobody is dropped
    args: {collection: gifts, first: [Walnut Desk Tray]}
    expect: requests[0].body.product_ids[0] == 4 && len(requests[0].body.product_ids) == result.products && result.products > 1
  - name: a new collection is made and filled
    args: {collection: Desk, create: true, add: [TRAY-001, Brass Bookmark]}
    expect: requests[1].body.product_ids == [4, 3]
  - name: a product cannot both join and leave
    args: {collection: Gifts, add: [TOTE-001], remove: [TOTE-001]}
    error: cannot both stay
  - name: an empty collection gets its slug from its title
    args: {collection: Winter Sale, create: true}
    expect: len(requests) == 1 && result.slug == "winter-sale" && result.collection_id == 4
  - name: a new collection takes a slug and a description
    args: {collection: Winter Sale, create: true, slug: winter, description: Warm things.}
    expect: result.slug == "winter" && requests[0].body.description == "Warm things."
  - name: so does one that exists, and it keeps its title
    args: {collection: Gifts, slug: presents, description: For others.}
    expect: result.slug == "presents" && requests[0].body.description == "For others." && requests[0].body.title == nil
  - name: a slug that is taken is refused
    args: {collection: Gifts, create: true}
    error: conflict
  - name: a product leaves
    setup:
      - args: {collection: Desk, create: true, add: [TRAY-001, TOTE-001]}
    args: {collection: Desk, remove: [TOTE-001]}
    expect: requests[0].body.product_ids == [4]

# yaml-language-server: $schema=../tool.schema.json
name: update_products
title: Edit many products
description: Publish, archive or tag many products. Other tags are kept.
rights: [catalog.read, catalog.write]
mutating: true
arguments:
  type: object
  properties:
    product_ids: {type: array, minItems: 1, items: {type: integer, minimum: 1}}
    collection: {type: string}
    vendor: {type: string, minLength: 1}
    tag: {type: string, minLength: 1}
    status: {type: string, enum: [draft, active, archived]}
    add_tags: {type: array, minItems: 1, items: {type: string, pattern: '\S'}}
    remove_tags: {type: array, minItems: 1, items: {type: string}}
lookups:
  collection: {service: collections.find, if: args.collection != nil, input: {collection: args.collection}}
  products:
    service: products.select
    input: {ids: args.product_ids, collection_id: "collection?.id", vendor: args.vendor, tag: args.tag}
guards:
  - require: |
      any([args.product_ids, args.collection, args.vendor, args.tag], # != nil)
    message: Say which products, with product_ids, collection, vendor or tag.
  - require: |
      any([args.status, args.add_tags, args.remove_tags], # != nil)
    message: Say what to change, with status, add_tags or remove_tags.
  - require: len(products) > 0 || args.product_ids != nil
    message: No product matches.
  - require: |
      let known = groupBy(products, string(#.id));
      all(args.product_ids ?? [], known[string(#)] != nil)
    message: Nothing was changed, because no product here has these ids
    naming: |
      let known = groupBy(products, string(#.id));
      filter(args.product_ids ?? [], known[string(#)] == nil)
steps:
  - name: edits
    service: products.update
    for_each: |
      map(products, {
        let product = #;
        let kept = filter(product.tags, fold(#) not in map(args.remove_tags ?? [], fold(#)));
        let added = filter(uniq(args.add_tags ?? []), fold(#) not in map(kept, fold(#)));
        let retagged = len(kept) < len(product.tags) || len(added) > 0;
        ({id: product.id, status: args.status == product.status ? nil : args.status, tags: retagged ? concat(kept, added) : nil})
      })
    if: item.status != nil || item.tags != nil
    input:
      id: item.id
      status: item.status
      tags: item.tags
result: |
  {row: plan.row, changed: plan.changes}
tests:
  - name: a tag is added beside the others
    args: {product_ids: [1], add_tags: [sale], remove_tags: [gift]}
    expect: result.changed == 1 && requests[0].body.tags == ["seasonal", "sale"] && requests[0].body.status == nil
  - name: a product that is so already is not written
    args: {product_ids: [1], status: active}
    expect: result.changed == 0 && len(requests) == 0
  - name: unknown ids are named
    args: {product_ids: [1, 99998, 99999], status: draft}
    error: "[99998,99999]"

# yaml-language-server: $schema=../tool.schema.json
kind: service
shared:
  id: &id {type: integer, minimum: 1}
  text: &text {type: string}
  name: &name {type: string, minLength: 1}
  ids: &ids {type: array, items: *id}
  object: &object {type: object}
  volatile: &volatile [updated_at, stock_on_hand, stock_reserved, available, used_count, redeemed_total, redeemed_orders]
  read_product: &read_product {name: product, service: products.get, input: {id: request.id}}
  one_product: &one_product
    record: product
    id: request.id
    reads: [*read_product]
    label: product {before.id} {quote before.title}
    volatile: *volatile
  read_offers: &read_offers {name: discounts, service: discounts.list, input: {active: "true", limit: "200"}, once: true}
  marked: &marked {metadata: 'merge(request.metadata ?? {}, {mcp: marker})'}

services:
  - name: collections.list
    description: Collections, without their products.
    route: GET /api/admin/collections
    rights: [collections.read]
    paged: true
    reorders: ["*"]
    output: {type: array, items: {$ref: Collection}}

  - name: collections.get
    description: One collection, without its products.
    route: GET /api/admin/collections/{id}
    rights: [collections.read]
    input:
      properties: {id: *id}
    output: {$ref: Collection}

  - name: collections.products
    description: A collection's products, in the order that shoppers see.
    route: GET /api/admin/collections/{id}/products
    rights: [collections.read]
    input:
      properties: {id: *id}
    paged: true
    reorders: ["*"]
    output: {type: array, items: {$ref: Product}}

  - name: products.set_collections
    description: Replace the collections that a product is in. An empty list takes it out of all.
    route: PUT /api/admin/products/{id}/collections
    rights: [collections.write]
    idempotent: true
    input:
      required: [collection_ids]
      properties: {id: *id, collection_ids: *ids}
    output: {$ref: Product}
    effect:
      <<: *one_product
      reads:
        - *read_product
        - *read_offers
        - {name: collections, service: collections.get, for_each: 'take(request.collection_ids, 10)', input: {id: item}, once: true}
      measures:
        # A code for a collection reaches each product that joins it.
        discount: |
          let joined = filter(request.collection_ids, # not in map(before.collections, #.id));
          let reaching = filter(discounts, {
            let d = #;
            d.scope == "collections" && any(joined, d.target_ids == nil || # in d.target_ids)
          });
          len(joined) > 0 && len(discounts) == 200 ? 100 : max(concat([0], map(reaching,
            #.kind == "percentage" ? (#.value_bp ?? 10000) / 100 :
            #.kind == "fixed" && (#.min_subtotal_minor ?? 0) > 0 ? min(100, (#.value_minor ?? 0) * 100 / #.min_subtotal_minor) : 100)))
      inverse:
        service: products.set_collections
        # The order is the product's own, but is left out of comparisons.
        input: {id: request.id, collection_ids: 'map(before.collections, #.id)'}
        restores: {collection_ids: 'sort(map(before.collections, #.id))'}
        mirrors: {collection_ids: collection.product_ids}
      stays: A product that returns to a collection comes last in it.
      summary:
        - 'Put {record} in exactly these collections: {len(collections) == len(request.collection_ids) ? map(collections, #.title) : nil}'
        - 'Put {record} in exactly these collections: {len(request.collection_ids) > 0 ? request.collection_ids : nil}'
        - Take {record} out of every collection

  - name: collections.create
    description: Create an empty collection.
    route: POST /api/admin/collections
    destructive: false
    rights: [collections.write]
    incidental: [metadata]
    input:
      required: [title]
      properties: {title: *name, slug: *name, description: *text, metadata: *object}
    output: {$ref: Collection}
    effect:
      record: collection
      measures: {outbound_text: "1"}
      label: the collection {quote request.title}
      sends: *marked
      evidence:
        source: the collections
        reads: [{name: collections, service: collections.list, all: true}]
        after: 'find(collections, #.metadata.mcp == marker)'
      stays: The collection stays until a person deletes it.
      summary:
        - Create the collection {quote request.title}

  - name: collections.update
    description: Change the given fields of a collection.
    route: PATCH /api/admin/collections/{id}
    rights: [collections.write]
    idempotent: true
    input:
      properties: {id: *id, title: *name, slug: *name, description: *text}
    output: {$ref: Collection}
    effect:
      record: collection
      id: request.id
      reads: [&read_collection {name: collection, service: collections.get, input: {id: request.id}}]
      label: the collection {quote before.title}
      volatile: *volatile
      measures: {outbound_text: "1"}
      inverse:
        service: collections.update
        input: {id: request.id}
        restores: {title: before.title, slug: before.slug, description: 'before.description ?? ""'}
      summary:
        - Change the {others} of {record}
        - Save {record} unchanged

  - name: collections.set_products
    description: Set a collection's products and their order. One that is to leave must be named in removing.
    route: PUT /api/admin/collections/{id}/products
    rights: [collections.write]
    idempotent: true
    input:
      required: [product_ids]
      properties: {id: *id, product_ids: *ids, removing: *ids}
    unsent: [removing]
    output: {type: "null"}
    effect:
      record: collection
      id: request.id
      reads:
        - *read_collection
        - {name: members, service: collections.products, input: {id: request.id}, all: true}
        - *read_offers
      before: 'merge(collection, {product_ids: map(members, #.id)})'
      label: the collection {quote before.title}
      volatile: *volatile
      refusals:
        - when: |
            let named = groupBy(concat(request.product_ids, request.removing ?? []), string(#));
            any(before.product_ids, named[string(#)] == nil)
          message: The list replaces the collection's products, and leaves one out. Send those too, or name it in removing.
      measures:
        removals: |
          let kept = groupBy(request.product_ids, string(#));
          count(before.product_ids, kept[string(#)] == nil)
        # A code for the collection reaches each product that joins it.
        discount: |
          let held = groupBy(before.product_ids, string(#));
          let reaching = filter(discounts, #.scope == "collections" && (#.target_ids == nil || request.id in #.target_ids));
          all(request.product_ids, held[string(#)] != nil) ? 0 : len(discounts) == 200 ? 100 : max(concat([0], map(reaching,
            #.kind == "percentage" ? (#.value_bp ?? 10000) / 100 :
            #.kind == "fixed" && (#.min_subtotal_minor ?? 0) > 0 ? min(100, (#.value_minor ?? 0) * 100 / #.min_subtotal_minor) : 100)))
      inverse:
        service: collections.set_products
        input: {id: request.id}
        restores: {product_ids: before.product_ids}
        mirrors: {product_ids: product.collection_ids}
      summary:
        - Give {record} {len(request.product_ids)} products[, in place of {len(before.product_ids)}]

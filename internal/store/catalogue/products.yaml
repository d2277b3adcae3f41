services:
  products.list:
    about: Products with their variants, newest first.
    route: GET /products
    rights: [catalog.read]
    input:
      q: *text
      status: *product_status
      vendor: *text
      product_type: *text
      tag: *text
      category_id: *id
      collection_id: *id
      attr: *texts
      sort: {type: string, enum: [title, status, price, available, created_at, updated_at, id]}
      order: *direction
    rule: {not: {required: [sort, collection_id]}}
    paged: true
    searches: {q: [title, description]}
    spellings: {vendor: vendor, product_type: product_type, tag: tags}
    reorders: [collection_id]
    rows_of: products.get
    output: Product[]

  products.get:
    about: One product with its variants.
    route: GET /products/{id}
    rights: [catalog.read]
    input: {id: *id}
    output: Product

  products.create:
    about: Create a product, with either a price or a list of variants.
    route: POST /products
    rights: [catalog.write]
    required: [title]
    input:
      <<: *product
      category_id: *id
      sku: *name
      price_minor: *count
      stock: *count
      options:
        type: array
        items: {type: object, required: [name, values], additionalProperties: false, properties: {name: *name, values: *texts}}
      variants:
        type: array
        minItems: 1
        items: {type: object, required: [price_minor], additionalProperties: false, properties: *new_variant}
    output: Product

  products.update:
    about: Change the given fields of a product. Tags and metadata are replaced whole.
    route: PATCH /products/{id}
    rights: [catalog.write]
    idempotent: true
    destructive: true
    input:
      <<: *product
      id: *id
      category_id: {type: [integer, "null"], minimum: 1}
    output: Product

  variants.get:
    about: One variant, without its cost.
    route: GET /variants/{id}
    public: true
    rights: [catalog.read]
    input: {id: *id}
    output: Variant

  variants.update:
    about: Change the given fields of a variant. null() clears the compare-at price or the cost. product_id spares a read.
    route: PATCH /variants/{id}
    rights: [catalog.write]
    idempotent: true
    destructive: true
    input:
      <<: *variant
      id: *id
      product_id: *id
      compare_at_price_minor: *clearable
      cost_minor: *clearable
    unsent: [product_id]
    output: Variant

  variants.create:
    about: Add a variant to the product with this id.
    route: POST /products/{id}/variants
    rights: [catalog.write]
    required: [price_minor]
    input:
      <<: *new_variant
      id: *id
    output: Variant

  products.by_sku:
    about: The product that has this SKU, without costs. A draft or archived one is not found.
    route: GET /products/sku/{sku}
    public: true
    rights: [catalog.read]
    input: {sku: *name}
    output: Product

  products.set_options:
    about: Add values to a product's options. It must repeat every option by its id, with every value that it has.
    route: PUT /products/{id}/options
    rights: [catalog.write]
    required: [options]
    input:
      id: *id
      options:
        type: array
        minItems: 1
        items: {type: object, required: [id, name, values], additionalProperties: false, properties: {id: *id, name: *name, values: *texts}}
    output: ChangedOptions

  products.media:
    about: A product's pictures, in order.
    route: GET /products/{id}/media
    rights: [media.read]
    input: {id: *id}
    output: Media[]

  products.set_media:
    about: Set a product's pictures and their order. One that is to go must be named in removing.
    route: PUT /products/{id}/media
    rights: [media.write]
    idempotent: true
    destructive: true
    required: [media_ids]
    input: {id: *id, media_ids: *ids, removing: *ids}
    unsent: [removing]
    output: Media[]

  media.link:
    about: Add a picture to the library by its address. Nothing is downloaded.
    route: POST /media/link
    rights: [media.write]
    required: [url]
    input: {url: *name, alt: *text}
    output: Media

  media.list:
    about: The library of pictures, newest first.
    route: GET /media
    rights: [media.read]
    input: {q: *text}
    paged: true
    output: Media[]

  categories.list:
    about: Categories, by part of their name, or the first 500 with flat.
    route: GET /categories
    rights: [categories.read]
    input: {q: *name, flat: {type: integer, enum: [1]}, limit: {type: integer, minimum: 1, maximum: 200}}
    output: Category[]

effects:
  products.create:
    record: product
    reads: [{<<: *read_others, if: request.status == "active"}]
    values:
      - name: selling
        is: |
          request.status != "active" ? [] : map(filter(request.variants ?? [{sku: request.sku, price_minor: request.price_minor}], #?.active != false),
            ({sku: #.sku ?? request.title, price: #.price_minor ?? 0, cost: #?.cost_minor, is_new: true}))
      - *below_cost
      - *far_below
    label: product {quote request.title}
    holds: *selling_holds
    sends: *marked
    evidence:
      source: the products
      reads: [{name: products, service: products.list, input: {q: trim(request.title)}, all: true}]
      after: 'find(products, #.metadata.mcp == marker)'
    measures:
      published: 'request.status == "active" ? 1 : 0'
      stock_change: '(request.stock ?? 0) + sum(map(request.variants ?? [], #.stock_on_hand ?? 0))'
      outbound_text: "1"
    only_with: {published: [status], stock_change: [stock, variants]}
    unmeasured: the price of a new product, unless it is nothing, below cost or far below the rest
    inverse:
      service: products.update
      input: {id: after.id, status: '"archived"'}
      watches: |
        merge(pick(after, "title", "slug", "description", "vendor", "product_type", "tags", "seo_title", "seo_description"), {
          category: after.category?.id ?? 0, collections: map(after.collections, #.id), pictures: after.media_count ?? 0,
          variants: map(filter(after.variants, #.active), [#.sku, #.barcode ?? "", #.price, #.compare_at_price, #.cost]),
        })
      reads:
        - {name: product, service: products.get, input: {id: request.id}}
        - {name: ledgers, service: inventory.movements, for_each: product.variants, input: {id: item.id, from: change.since}, all: true, once: true}
      conflicts:
        # What went through this server has a marker.
        - when: 'any(flatten(ledgers ?? []), #.kind in ["adjust", "stock_take", "import"] && not ((#.reason ?? "") contains "[mcp-"))'
          message: somebody has stocked it since
    stays: The product is archived, not deleted.
    summary:
      - Create the[ {request.status}] product {quote request.title}[ at {money request.price_minor}][, with {len(request.variants)} variants]

  products.update:
    <<: *one_product
    reads:
      - *read_product
      - {<<: *read_others, if: request.status == "active" && product.status != "active"}
    values:
      - name: selling
        is: |
          request.status != "active" || before.status == "active" ? [] :
          map(filter(before.variants, #.active), ({sku: #.sku, price: #.price.amount_minor, cost: #.cost?.amount_minor, is_new: true}))
      - *below_cost
      - *far_below
    holds: *selling_holds
    measures:
      published: 'request.status == "active" && before.status != "active" ? 1 : 0'
      removals: |
        request.status in ["draft", "archived"] && before.status not in [request.status, "archived"] ? 1 : 0
      outbound_text: "1"
    only_with: {published: [status], removals: [status], outbound_text: *product_text}
    inverse:
      service: products.update
      input: {id: request.id}
      restores:
        title: before.title
        slug: before.slug
        description: before.description
        status: before.status
        product_type: before.product_type
        vendor: before.vendor
        tags: before.tags
        seo_title: before.seo_title
        seo_description: before.seo_description
        metadata: before.metadata
        category_id: before.category?.id ?? null()
    summary:
      - Make {record} {request.status}[, and change its {others}]
      - Change the {others} of {record}
      - Save {record} unchanged

  variants.update:
    <<: *one_variant
    # Only the product has the variant's cost.
    reads:
      - {<<: *read_variant, if: request.product_id == nil}
      - {name: product, service: products.get, input: {id: 'request.product_id ?? variant.product_id'}}
      - {<<: *read_others, if: request.active == true}
      - {<<: *read_lists, if: request.price_minor != nil}
      - *read_list_prices
    before: 'find(product.variants, #.id == request.id)'
    values:
      - name: selling
        is: |
          let price = request.price_minor ?? before.price.amount_minor;
          let stated = "cost_minor" in keys(request) ? request.cost_minor : before.cost?.amount_minor;
          let isCut = price < before.price.amount_minor && before.cost != nil;
          let cost = isCut ? max(stated ?? 0, before.cost?.amount_minor ?? 0) : stated;
          let isNew = request.active == true && !before.active;
          let worse = price < before.price.amount_minor || (cost ?? 0) > (before.cost?.amount_minor ?? 0);
          product.status == "active" && (request.active ?? before.active) && (isNew || worse) ?
            [{sku: before.sku, price: price, cost: cost, is_new: isNew}] : []
      - *below_cost
      - *far_below
      - *open_lists_value
      - *listed
      - name: winner
        is: |
          let live = filter(listed, #.group_id == nil && (#.starts_at == nil || date(#.starts_at) <= now()));
          len(live) == 0 ? nil : (
            let top = max(map(live, #.priority));
            first(sortBy(filter(live, #.priority == top), #.amount_minor)))
    holds:
      - *zero_hold
      - *cost_hold
      - *blind_cost_hold
      - *far_hold
      # A cost that is all but gone would let any price pass.
      - name: price_below_cost
        when: |
          "cost_minor" in keys(request) && before.cost != nil &&
          (any(concealed, # in ["cost", "Variant.cost"]) || (request.cost_minor ?? 0) * 2 < before.cost.amount_minor)
        message: Prices are judged against the cost of {record}, and this may take more than half off it.
      - name: replaced_sku_or_barcode
        when: |
          (request.sku != nil && trim(request.sku) != before.sku) ||
          (request.barcode != nil && (before.barcode ?? "") not in ["", trim(request.barcode)])
        message: Labels, feeds and suppliers know {record} by its SKU and barcode, and this replaces one of them.
    notices:
      - when: winner != nil && winner.amount_minor != request.price_minor
        message: "Shoppers pay {money winner.amount_minor} for {record}, not {money request.price_minor}, while it is on the price list {quote winner.name}[, until {end winner.ends_at}]."
      - when: 'any(listed, #.id != winner?.id && #.amount_minor > request.price_minor)'
        message: 'The price list {quote find(listed, #.id != winner?.id && #.amount_minor > request.price_minor).name} has {record} at a higher price than this, and wins whenever it applies.'
      - when: |
          (request.price_minor != nil || request.compare_at_price_minor != nil) &&
          after.compare_at_price != nil && after.compare_at_price.amount_minor <= after.price.amount_minor
        message: The compare-at price is not above the price, so shoppers see no saving.
      - when: request.weight_grams != nil && before.weight_grams == nil
        message: "{record} had no weight. The store cannot clear one, so an undo sets it to 0."
    adds:
      sells_at: 'winner == nil ? nil : {amount_minor: winner.amount_minor, currency: after.price.currency}'
    measures:
      identifiers: 'trim(request.sku ?? before.sku) != before.sku || trim(request.barcode ?? before.barcode ?? "") != (before.barcode ?? "") ? 1 : 0'
      price_change: |
        request.taxable != nil && request.taxable != before.taxable ? 100 :
        request.price_minor == nil ? nil : {from: before.price.amount_minor, to: request.price_minor, group: before.product_id}
      published: 'request.active == true && !before.active ? 1 : 0'
      removals: 'request.active == false && before.active ? 1 : 0'
    only_with: {identifiers: [sku, barcode], price_change: [price_minor, taxable], published: [active], removals: [active]}
    inverse:
      service: variants.update
      input: {id: request.id, product_id: before.product_id}
      restores:
        sku: before.sku
        barcode: before.barcode ?? ""
        price_minor: before.price.amount_minor
        compare_at_price_minor: before.compare_at_price?.amount_minor ?? null()
        cost_minor: before.cost?.amount_minor ?? null()
        taxable: before.taxable
        requires_shipping: before.requires_shipping
        track_inventory: before.track_inventory
        continue_selling: before.continue_selling
        active: before.active
        origin_country: before.origin_country ?? ""
        hs_code: before.hs_code ?? ""
        weight_grams: before.weight_grams ?? 0
        position: before.position
        metadata: before.metadata
    summary:
      - Change the price of {record}[ from {money before.price.amount_minor}] to {money request.price_minor}[, and its {others}]
      - Change the {others} of {record}
      - Save {record} unchanged

  variants.create:
    <<: *one_product
    reads:
      - *read_product
      - {<<: *read_others, if: product.status == "active"}
    values:
      - name: selling
        is: |
          before.status != "active" || request.active == false ? [] :
          [{sku: request.sku ?? before.title, price: request.price_minor, cost: request.cost_minor, is_new: true}]
      - *below_cost
      - *far_below
    holds: *selling_holds
    sends: *marked
    landed: 'any(after.variants, #.metadata.mcp == marker)'
    evidence: {source: the product's variants, missed: "true", reply: 'find(after.variants, #.metadata.mcp == marker)'}
    refusals:
      # The store takes such a variant, which no shopper can then choose.
      - when: |
          let given = map(request.options ?? [], lower(trim(#)));
          before != nil && len(given) > 0 &&
          (len(given) < len(before.options) || any(before.options, count(#.values, lower(#.value) in given) > 1))
        message: Give one value for each of the product's options.
    measures:
      price_change: |
        len(before.variants) == 0 ? nil :
        {from: min(map(before.variants, #.price.amount_minor)), to: request.price_minor, group: before.id, new: true}
      published: 'before.status == "active" && request.active != false ? 1 : 0'
      stock_change: request.stock_on_hand ?? 0
    only_with: {stock_change: [stock_on_hand]}
    inverse:
      service: variants.update
      input: {id: after.id, product_id: request.id, active: "false"}
      watches: '{sku: after.sku, barcode: after.barcode ?? "", price: [after.price, after.compare_at_price], cost: [after.cost]}'
    stays: The variant is switched off, not deleted.
    summary:
      - Add a variant[ {quote request.sku}] to {record} at {money request.price_minor}[, with {request.stock_on_hand} in stock]

  products.set_options:
    <<: *one_product
    refusals:
      # The store deletes each variant that holds a value or an option which is left out, with its stock.
      - when: |
          len(request.options) != len(before.options) || any(before.options, {
            let option = #;
            let kept = map(find(request.options, #.id == option.id)?.values ?? [], lower(trim(#)));
            any(option.values, lower(trim(#.value)) not in kept)
          })
        message: This would delete variants with their stock, or leave them without a value. Repeat each of the product's options by its id, with all of its values, and only add values.
    measures: {outbound_text: "1"}
    landed: |
      all(request.options, {
        let option = #;
        let present = map(find(after.options, fold(#.name) == fold(option.name))?.values ?? [], fold(#.value));
        all(option.values, fold(#) in present)
      })
    evidence: {source: the product's options, reply: "{product: after}"}
    stays: A new value stays among the product's options.
    summary:
      - Add to the options of {record}

  products.set_media:
    <<: *one_product
    reads: [*read_product, {name: media, service: products.media, input: {id: request.id}}]
    before: 'merge(product, {media_ids: map(media, #.id)})'
    refusals:
      - when: 'any(before.media_ids, # not in request.media_ids && # not in (request.removing ?? []))'
        message: The list replaces the product's pictures, and leaves one out. Send those too, or name it in removing.
    measures:
      removals: 'any(before.media_ids, # not in request.media_ids) ? 1 : 0'
    inverse: {service: products.set_media, input: {id: request.id}, restores: {media_ids: before.media_ids}}
    stays: A picture that has left a product does not return to its variants.
    summary:
      - Give {record} {len(request.media_ids)} pictures
      - Give {record} the new pictures

  media.link:
    record: picture
    reads: [{name: library, service: media.list, input: {limit: "1"}, once: true}]
    values: [{name: newest, is: 'first(library)?.id ?? 0'}]
    evidence:
      source: the library of pictures
      reads: [{name: pictures, service: media.list, input: {q: trim(request.url)}, all: true}]
      after: 'find(pictures, #.url == trim(request.url) && #.id > newest)'
    measures: {outbound_text: "1"}
    stays: The picture stays in the library.
    summary:
      - Add the picture at {quote request.url}

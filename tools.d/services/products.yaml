# yaml-language-server: $schema=../tool.schema.json
kind: service
shared:
  id: &id {type: integer, minimum: 1}
  text: &text {type: string}
  name: &name {type: string, minLength: 1}
  flag: &flag {type: boolean}
  count: &count {type: integer, minimum: 0}
  clearable: &clearable {type: [integer, "null"], minimum: 0}
  texts: &texts {type: array, items: *text}
  ids: &ids {type: array, items: *id}
  object: &object {type: object}
  direction: &direction {type: string, enum: [asc, desc]}
  product_status: &product_status {type: string, enum: [draft, active, archived]}
  product: &product
    title: *name
    slug: *name
    description: *text
    status: *product_status
    product_type: *text
    vendor: *text
    tags: *texts
    seo_title: *text
    seo_description: *text
    metadata: *object
  variant: &variant
    sku: *name
    barcode: *text
    price_minor: *count
    taxable: *flag
    requires_shipping: *flag
    track_inventory: *flag
    continue_selling: *flag
    active: *flag
    origin_country: *text
    hs_code: *text
    weight_grams: *count
    position: {type: integer}
    metadata: *object
  new_variant: &new_variant
    <<: *variant
    compare_at_price_minor: *count
    cost_minor: *count
    options: *texts
    stock_on_hand: *count
  volatile: &volatile [updated_at, stock_on_hand, stock_reserved, available, used_count, redeemed_total, redeemed_orders]
  read_product: &read_product {name: product, service: products.get, input: {id: request.id}}
  one_product: &one_product
    record: product
    id: request.id
    reads: [*read_product]
    label: product {before.id} {quote before.title}
    volatile: *volatile
  read_variant: &read_variant {name: variant, service: variants.get, input: {id: request.id}}
  one_variant: &one_variant
    record: variant
    id: request.id
    label: "{before.sku}"
    volatile: *volatile
  product_text: &product_text [title, slug, description, seo_title, seo_description, vendor, product_type, tags]
  marked: &marked {metadata: 'merge(request.metadata ?? {}, {mcp: marker})'}
  # A service that puts a variant on sale, or makes it cheaper, lists it in the value selling.
  read_others: &read_others {name: others, service: products.list, input: {status: '"active"', limit: "50"}, once: true}
  # It is under the cheapest of the newest products, and under a tenth of their middle price.
  far_below: &far_below
    name: far_below
    is: |
      let prices = filter(map(flatten(map(others ?? [], #.variants)), #.price.amount_minor), # > 0);
      len(prices) < 5 ? nil : (
        let bound = min(min(prices), median(prices) / 10);
        find(selling, #.is_new && #.price > 0 && #.price < bound))
  below_cost: &below_cost {name: below_cost, is: 'find(selling, #.cost != nil && #.price < #.cost)'}
  cost_holds:
    - &cost_hold
      name: price_below_cost
      when: 'below_cost != nil && none(concealed, # in ["cost", "Variant.cost"])'
      message: "{below_cost.sku} would sell at {money below_cost.price}, below its cost of {money below_cost.cost}."
    # Whether the price is below the cost would give the cost away.
    - &blind_cost_hold
      name: price_below_cost
      when: 'any(concealed, # in ["cost", "Variant.cost"]) && any(selling, #.cost != nil)'
      message: The agent may not see costs, so a person must check that {record} still covers its own.
  selling_holds: &selling_holds
    - &zero_hold
      name: price_of_zero
      when: 'any(selling, #.price == 0)'
      message: '{find(selling, #.price == 0).sku} would be on sale for nothing.'
    - *cost_hold
    - *blind_cost_hold
    - &far_hold
      name: price_far_below_others
      when: far_below != nil
      message: "{far_below.sku} would go on sale at {money far_below.price}, far below the rest of the catalogue."
  # The lists that are on and have not ended. A list's price wins over a variant's own, even a lower one.
  read_lists: &read_lists {name: lists, service: price_lists.list, once: true}
  read_list_prices: &read_list_prices
    name: list_prices
    service: price_lists.prices
    for_each: &open_lists 'filter(lists ?? [], #.active && #.prices > 0 && (#.ends_at == nil || date(#.ends_at) > now()))'
    input: {id: item.id}
    once: true
  open_lists_value: &open_lists_value {name: open_lists, is: *open_lists}
  listed: &listed
    name: listed
    is: |
      filter(map(open_lists, {
        let row = find(list_prices[#index], #.variant_id == before.id && #.min_quantity <= 1);
        row == nil ? nil : merge(#, {amount_minor: row.amount_minor})
      }), # != nil)

services:
  - name: products.list
    description: Products with their variants, newest first.
    route: GET /api/admin/products
    rights: [catalog.read]
    input:
      not: {required: [sort, collection_id]}
      properties:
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
    paged: true
    searches: {q: [title, description]}
    spellings: {vendor: vendor, product_type: product_type, tag: tags}
    reorders: [collection_id]
    rows_of: products.get
    output: {type: array, items: {$ref: Product}}

  - name: products.get
    description: One product with its variants.
    route: GET /api/admin/products/{id}
    rights: [catalog.read]
    input:
      properties: {id: *id}
    output: {$ref: Product}

  - name: variants.get
    description: One variant, without its cost.
    route: GET /api/variants/{id}
    rights: [catalog.read]
    input:
      properties: {id: *id}
    output: {$ref: Variant}

  - name: products.by_sku
    description: The product that has this SKU, without costs. A draft or archived one is not found.
    route: GET /api/products/sku/{sku}
    rights: [catalog.read]
    input:
      properties: {sku: *name}
    output: {$ref: Product}

  - name: products.media
    description: A product's pictures, in order.
    route: GET /api/admin/products/{id}/media
    rights: [media.read]
    input:
      properties: {id: *id}
    output: {type: array, items: {$ref: Media}}

  - name: media.list
    description: The library of pictures, newest first.
    route: GET /api/admin/media
    rights: [media.read]
    input:
      properties: {q: *text}
    paged: true
    output: {type: array, items: {$ref: Media}}

  - name: products.create
    description: Create a product, with either a price or a list of variants.
    route: POST /api/admin/products
    destructive: false
    rights: [catalog.write]
    input:
      required: [title]
      properties:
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
    output: {$ref: Product}
    effect:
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

  - name: products.update
    description: Change the given fields of a product. Tags and metadata are replaced whole.
    route: PATCH /api/admin/products/{id}
    rights: [catalog.write]
    idempotent: true
    input:
      properties:
        <<: *product
        id: *id
        category_id: {type: [integer, "null"], minimum: 1}
    output: {$ref: Product}
    effect:
      <<: *one_product
      reads:
        - *read_product
        - {<<: *read_others, if: request.status == "active" && product.status != "active"}
        - {name: rates, service: tax_rates.list, if: '"category_id" in keys(request)', once: true}
        - {name: discounts, service: discounts.list, if: request.category_id != nil, input: {active: "true", limit: "200"}, once: true}
      values:
        - {name: moves, is: '"category_id" in keys(request) && request.category_id != before.category?.id'}
        - name: selling
          is: |
            request.status != "active" || before.status == "active" ? [] :
            map(filter(before.variants, #.active), ({sku: #.sku, price: #.price.amount_minor, cost: #.cost?.amount_minor, is_new: true}))
        - *below_cost
        - *far_below
      holds:
        - *zero_hold
        - *cost_hold
        - *blind_cost_hold
        - *far_hold
        - name: tax_change
          when: 'moves && any(rates ?? [], #.active && #.category_id != nil)'
          message: Tax depends on the category here, so this can change the tax on {record}.
        - name: category_discount
          when: 'moves && any(discounts ?? [], #.scope == "categories")'
          message: A discount for a category is on, and it may reach {record} in its new one.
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

  - name: variants.update
    description: Change the given fields of a variant. null() clears the compare-at price or the cost. product_id spares a read.
    route: PATCH /api/admin/variants/{id}
    rights: [catalog.write]
    idempotent: true
    input:
      properties:
        <<: *variant
        id: *id
        product_id: *id
        compare_at_price_minor: *clearable
        cost_minor: *clearable
    unsent: [product_id]
    output: {$ref: Variant}
    effect:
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
        - 'Change the price of {record}[ from {money before.price.amount_minor}] to {money request.price_minor}, its cost to {money none(concealed, # endsWith "cost") ? request.cost_minor : nil}[, and its {others}]'
        - Change the price of {record}[ from {money before.price.amount_minor}] to {money request.price_minor}[, and its {others}]
        # The old cost is left out, since whoever reads the trail may not have the right to see it.
        - 'Change the cost of {record} to {money none(concealed, # endsWith "cost") ? request.cost_minor : nil}[, and its {others}]'
        - Change the {others} of {record}
        - Save {record} unchanged

  - name: variants.create
    description: Add a variant to the product with this id.
    route: POST /api/admin/products/{id}/variants
    destructive: false
    rights: [catalog.write]
    input:
      required: [price_minor]
      properties:
        <<: *new_variant
        id: *id
    output: {$ref: Variant}
    effect:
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

  - name: products.set_options
    description: Add values to a product's options. It must repeat every option by its id, with every value that it has.
    route: PUT /api/admin/products/{id}/options
    destructive: false
    rights: [catalog.write]
    input:
      required: [options]
      properties:
        id: *id
        options:
          type: array
          minItems: 1
          items: {type: object, required: [id, name, values], additionalProperties: false, properties: {id: *id, name: *name, values: *texts}}
    output: {$ref: ChangedOptions}
    effect:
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

  - name: products.set_media
    description: Set a product's pictures and their order. One that is to go must be named in removing.
    route: PUT /api/admin/products/{id}/media
    rights: [media.write]
    idempotent: true
    input:
      required: [media_ids]
      properties: {id: *id, media_ids: *ids, removing: *ids}
    unsent: [removing]
    output: {type: array, items: {$ref: Media}}
    effect:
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

  - name: media.link
    description: Add a picture to the library by its address. Nothing is downloaded.
    route: POST /api/admin/media/link
    destructive: false
    rights: [media.write]
    input:
      required: [url]
      properties: {url: *name, alt: *text}
    output: {$ref: Media}
    effect:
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

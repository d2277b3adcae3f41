# The routes of the admin API that tools can bind. Paths follow /api/admin, or
# /api if the route is public. effects.yaml says what each writer does.
#
# input holds a JSON Schema for each field. A field named in the path goes
# there; the others go in the query of a GET or DELETE, and else in the body.
# output names a record of records.yaml; paged adds limit, offset and meta.
# incidental fields do not change the effect; unsent ones never leave this server.
# searches and ranges say which fields of a row an input looks into, for masks.
# rows_of names the service that answers with the same record as a row of this list.

fields:
  id: &id {type: integer, minimum: 1}
  text: &text {type: string}
  name: &name {type: string, minLength: 1}
  flag: &flag {type: boolean}
  count: &count {type: integer, minimum: 0}
  positive: &positive {type: integer, minimum: 1}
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
  discount: &discount
    title: *name
    kind: {type: string, enum: [percentage, fixed, free_shipping]}
    code: *name
    value_bp: {type: integer, minimum: 1, maximum: 10000}
    value_minor: *positive
    scope: {type: string, enum: [order, products, collections, categories]}
    target_ids: *ids
    min_subtotal_minor: *count
    starts_at: {type: string, format: date-time}
    ends_at: {type: string, format: date-time}
    usage_limit: *positive
    once_per_email: *flag
    active: *flag
    metadata: *object

services:
  store.settings:
    about: The store's currency, languages, providers and modules.
    route: GET /settings
    output: Settings

  store.diagnostics:
    about: The store's own health checks.
    route: GET /diagnostics
    rights: [store.operate]
    output: Diagnostics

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
    paged: true
    searches: {q: [title, description]}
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

  inventory.low_stock:
    about: Tracked variants at or below a threshold, scarcest first.
    route: GET /inventory/low-stock
    rights: [inventory.read]
    input: {threshold: *count, location_id: *id}
    paged: true
    ranges: {threshold: available}
    output: Variant[]

  inventory.update:
    about: Adjust a variant's stock by a difference, or set it to a count.
    route: POST /variants/{id}/inventory
    rights: [inventory.write]
    incidental: [reason]
    destructive: true
    input: {id: *id, adjust: {type: integer}, set: *count, location_id: *count, reason: {type: string, maxLength: 200}}
    rule: {oneOf: [{required: [adjust]}, {required: [set]}]}
    output: Variant

  orders.list:
    about: Orders in full, newest first.
    route: GET /orders
    rights: [orders.read]
    input:
      status: {type: string, enum: [pending, confirmed, partial, shipped, delivered, cancelled]}
      payment_status: {type: string, enum: [pending, paid, failed, refunded]}
      email: *text
      q: *text
      from: *text
      to: *text
      sort: {type: string, enum: [number, status, payment_status, email, name, total, created_at, id]}
      order: *direction
    paged: true
    searches: {q: [number*, email, name]}
    rows_of: orders.get
    ranges: {from: created_at, to: created_at}
    output: Order[]

  orders.get:
    about: One order with its lines, parcels, refunds and returns.
    route: GET /orders/{id}
    rights: [orders.read]
    input: {id: *id}
    output: Order

  orders.mark_paid:
    about: Record an order's payment, which confirms a pending order.
    route: POST /orders/{id}/mark-paid
    rights: [orders.write]
    incidental: [reference]
    idempotent: true
    input: {id: *id, reference: *text}
    output: Order

  orders.cancel:
    about: Cancel an unshipped order and free its stock. No money goes back.
    route: POST /orders/{id}/cancel
    rights: [orders.write]
    incidental: [reason]
    idempotent: true
    destructive: true
    input: {id: *id, reason: *text}
    output: Order

  orders.fulfill:
    about: Ship the given lines of an order, or all that remains.
    route: POST /create-fulfillment
    rights: [orders.fulfill]
    incidental: [meta]
    required: [order_id]
    everything: [lines]
    input:
      order_id: *id
      provider: *name
      tracking: *text
      carrier: *text
      meta: {type: object, additionalProperties: *text}
      lines:
        type: array
        minItems: 1
        items:
          type: object
          required: [order_line_id, quantity]
          additionalProperties: false
          properties: {order_line_id: *id, quantity: *positive}
    output: Order

  orders.deliver:
    about: Mark a shipped order and its parcels delivered.
    route: POST /orders/{id}/deliver
    rights: [orders.write]
    idempotent: true
    input: {id: *id}
    output: Order

  orders.refund:
    about: Send back the given amount of an order's payment, or all that is left.
    route: POST /orders/{id}/refund
    rights: [orders.refund]
    incidental: [reason]
    destructive: true
    everything: [amount_minor]
    input: {id: *id, amount_minor: *positive, reason: {type: string, maxLength: 500}}
    output: Order

  customers.list:
    about: Customers by email, with their order counts and spend.
    route: GET /customers
    rights: [customers.read]
    input:
      q: *text
      sort: {type: string, enum: [email, orders, spent, first_order_at, last_order_at]}
      order: *direction
    paged: true
    searches: {q: [email, name]}
    output: Customer[]

  reports.sales:
    about: Sales totals and buckets for a period.
    route: GET /reports/sales
    rights: [reports.read]
    input: {group_by: {type: string, enum: [day, week, month]}, from: *text, to: *text, tz: *text}
    output: SalesReport

  discounts.create:
    about: Create a discount. One without a code applies by itself.
    route: POST /discounts
    rights: [discounts.write]
    required: [title, kind]
    input: *discount
    output: Discount

  discounts.list:
    about: Discounts, by part of a code or title.
    route: GET /discounts
    rights: [discounts.read]
    input: {q: *text, active: *flag}
    paged: true
    searches: {q: [code, title]}
    output: Discount[]

  discounts.get:
    about: One discount with its targets.
    route: GET /discounts/{id}
    rights: [discounts.read]
    input: {id: *id}
    output: Discount

  discounts.update:
    about: Change the given fields of a discount. Targets and metadata are replaced whole.
    route: PATCH /discounts/{id}
    rights: [discounts.write]
    idempotent: true
    destructive: true
    input:
      <<: *discount
      id: *id
    output: Discount

  orders.timeline:
    about: What happened to an order and who did it, oldest first.
    route: GET /orders/{id}/timeline
    rights: [orders.read]
    input: {id: *id, order: {type: string, enum: [oldest, newest]}}
    paged: true
    output: TimelineEntry[]

  orders.update:
    about: Change an order's contact or payment details. The address and metadata are replaced whole.
    route: PATCH /orders/{id}
    rights: [orders.write]
    idempotent: true
    destructive: true
    input:
      id: *id
      email: *name
      phone: *text
      name: *text
      address:
        type: object
        required: [line1, city, postal_code, country]
        additionalProperties: false
        properties: {name: *text, phone: *text, line1: *name, line2: *text, city: *name, state: *text, postal_code: *name, country: *name}
      payment_provider: *name
      payment_reference: *text
      metadata: *object
    output: Order

  orders.mark_unpaid:
    about: Take back a payment recorded in error, and erase its reference. No money moves.
    route: POST /orders/{id}/mark-unpaid
    rights: [orders.write]
    idempotent: true
    destructive: true
    input: {id: *id}
    output: Order

  orders.record_return:
    about: Record goods that came back, and restock those marked so. No money moves.
    route: POST /orders/{id}/returns
    rights: [orders.write]
    incidental: [reason, metadata]
    required: [lines]
    input:
      id: *id
      reason: *text
      metadata: *object
      lines:
        type: array
        minItems: 1
        items:
          type: object
          required: [line_id, quantity]
          additionalProperties: false
          properties: {line_id: *id, quantity: *positive, restock: *flag, location_id: *count}
    output: RecordedReturn

  orders.withdraw_return:
    about: Withdraw a return, and take what it restocked off the shelf.
    route: DELETE /orders/{id}/returns/{return_id}
    rights: [orders.write]
    idempotent: true
    destructive: true
    input: {id: *id, return_id: *id}
    output: Order

  fulfillments.update:
    about: Change a parcel's tracking number or carrier. With order_id, the parcel can be read first.
    route: PATCH /fulfillments/{id}
    rights: [orders.fulfill]
    idempotent: true
    destructive: true
    input: {id: *id, order_id: *id, tracking: *text, carrier: *text}
    unsent: [order_id]
    rule: {anyOf: [{required: [tracking]}, {required: [carrier]}]}
    output: Fulfillment

  locations.list:
    about: Every stock location, with its totals.
    route: GET /locations
    rights: [locations.read]
    output: Location[]

  inventory.by_location:
    about: A variant's stock at each location.
    route: GET /variants/{id}/stock
    rights: [inventory.read]
    input: {id: *id}
    output: VariantStock[]

  inventory.movements:
    about: The changes to a variant's stock, newest first.
    route: GET /variants/{id}/movements
    rights: [inventory.read]
    input:
      id: *id
      kind: {type: string, enum: [opening, adjust, stock_take, import, transfer_out, transfer_in, reserve, commit, release, restock, sell]}
      order_id: *id
      from: *text
      to: *text
    paged: true
    ranges: {from: created_at, to: created_at}
    output: Movement[]

  inventory.transfer:
    about: Move units of a variant from one location to another.
    route: POST /variants/{id}/stock/transfer
    rights: [inventory.write]
    incidental: [reason]
    destructive: true
    required: [from_location_id, quantity]
    input: {id: *id, from_location_id: *id, to_location_id: *count, quantity: *positive, reason: {type: string, maxLength: 200}}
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

  collections.list:
    about: Collections, without their products.
    route: GET /collections
    rights: [collections.read]
    paged: true
    output: Collection[]

  collections.create:
    about: Create an empty collection.
    route: POST /collections
    rights: [collections.write]
    required: [title]
    input: {title: *name, slug: *name, description: *text}
    output: Collection

  products.set_collections:
    about: Replace the collections that a product is in. An empty list takes it out of all.
    route: PUT /products/{id}/collections
    rights: [collections.write]
    idempotent: true
    destructive: true
    required: [collection_ids]
    input: {id: *id, collection_ids: *ids}
    output: Product

  reports.top_products:
    about: Products or variants ranked by what they sold in a period.
    route: GET /reports/top-products
    rights: [reports.read]
    input:
      by: {type: string, enum: [product, variant]}
      sort: {type: string, enum: [revenue, units]}
      from: *text
      to: *text
      tz: *text
      currency: *name
    paged: true
    output: ProductSales[]

  carts.list:
    about: Carts without their lines, newest first.
    route: GET /carts
    rights: [carts.read]
    input:
      state: {type: string, enum: [live, abandoned, converted]}
      has_email: *flag
      has_lines: *flag
      min_value_minor: *count
      from: *text
      to: *text
    paged: true
    ranges: {min_value_minor: subtotal, from: updated_at, to: updated_at}
    output: Cart[]

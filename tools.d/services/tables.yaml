# yaml-language-server: $schema=../tool.schema.json
kind: service
# The tables that SQL can read, and the feeds that keep them fresh. docs/services.md explains the keys.
feeds:
  events: {service: events.list, position: seq, kind: aggregate_type, id: aggregate_id}
  audit: {service: audit.list, position: id, kind: entity_type, id: entity_id}
  ledger: {service: locations.movements, for_each: locations.list, position: id, record: variant, id: variant_id}

sources:
  orders:
    service: orders.list
    input: {sort: id, order: asc}
    one: orders.get
    feeds: [events, audit]
    follows: {order: orders.id, parcel: parcels.id}
    tables:
      orders:
        about: customer is a pseudonym, the same for one email
        public: [email, name, phone, city, state, postal_code]
        indexes: [day, customer]
        columns:
          id: id
          number: number
          status: status
          payment_status: payment_status
          payment_provider: payment_provider
          shipping_method: shipping_method
          customer: pseudonym(email)
          email: email
          name: name
          phone: phone
          city: address.city
          state: address.state
          postal_code: address.postal_code
          country: address.country
          discount_id: discounts.0.discount_id
          discount_code: discounts.0.code
          currency: currency
          subtotal_minor: subtotal.amount_minor
          discount_minor: discount.amount_minor
          shipping_minor: shipping.amount_minor
          tax_minor: tax.amount_minor
          tax_inclusive: tax_inclusive
          total_minor: total.amount_minor
          refunded_minor: refunded.amount_minor
          created_at: time(created_at)
          day: day(created_at)
      order_lines:
        about: total_minor is before the order's discount
        each: line_items
        indexes: [variant_id]
        columns:
          id: id
          order_id: root.id
          product_id: product_id
          variant_id: variant_id
          sku: sku
          title: title
          quantity: quantity
          shipped_quantity: shipped_quantity
          returned_quantity: count(returned_quantity)
          unit_price_minor: unit_price.amount_minor
          total_minor: total.amount_minor
          tax_minor: tax.amount_minor
          tax_rate_bp: tax.rate_bp
      refunds:
        each: refunds
        columns: {id: id, order_id: root.id, status: status, amount_minor: amount.amount_minor, reason: reason, created_at: time(created_at), day: day(created_at)}
      parcels:
        each: fulfillments
        columns: {id: id, order_id: root.id, status: status, carrier: carrier, tracking: tracking, created_at: time(created_at), day: day(created_at)}
      returns:
        each: returns
        columns:
          id: id
          order_id: root.id
          status: status
          reason: reason
          units: units
          refundable_minor: refundable.amount_minor
          created_at: time(created_at)
          day: day(created_at)

  products:
    service: products.list
    input: {sort: id, order: asc}
    one: products.get
    feeds: [events, audit, ledger]
    # Nothing says which products a collection has gained.
    follows: {product: products.id, variant: variants.id, category: products.category_id, collection: all}
    tables:
      products:
        columns:
          id: id
          title: title
          slug: slug
          status: status
          vendor: vendor
          product_type: product_type
          category_id: category.id
          category: category.title
          description: description
          seo_title: seo_title
          seo_description: seo_description
          created_at: time(created_at)
      variants:
        each: variants
        indexes: [id, sku]
        columns:
          id: id
          product_id: root.id
          sku: sku
          barcode: barcode
          label: label
          price_minor: price.amount_minor
          compare_at_price_minor: compare_at_price.amount_minor
          cost_minor: cost.amount_minor
          available: available
          track_inventory: track_inventory
          active: active
      product_tags:
        each: tags
        columns: {product_id: root.id, tag: item}
      product_collections:
        each: collections
        columns: {product_id: root.id, collection_id: id, collection: title}

  stock:
    service: locations.stock
    for_each: locations.list
    within: at_location
    key: variant_id
    one: inventory.by_location
    if: record.on_hand != 0 || record.reserved != 0
    feeds: [audit, ledger]
    follows: {variant: stock.variant_id, location: all}
    tables:
      stock:
        about: no row where there is none
        columns: {variant_id: variant_id, location: location_code, location_active: active, on_hand: on_hand, reserved: reserved}

  collections:
    service: collections.list
    feeds: [events, audit]
    follows: {collection: all}
    tables:
      collections:
        columns: {id: id, title: title, slug: slug}

  discounts:
    service: discounts.list
    one: discounts.get
    feeds: [audit]
    follows: {discount: discounts.id}
    tables:
      discounts:
        columns: {id: id, code: code, title: title, kind: kind, value_bp: value_bp, value_minor: value_minor, starts_at: time(starts_at), ends_at: time(ends_at), active: active}

  # No feed tells of these two.
  price_lists:
    service: price_lists.list
    follows: {price_list: all}
    tables:
      price_lists:
        columns: {id: id, name: name, group_code: group_code, priority: priority, starts_at: time(starts_at), ends_at: time(ends_at), active: active}

  list_prices:
    service: price_lists.prices
    for_each: price_lists.list
    key: variant_id
    follows: {price_list: all}
    tables:
      list_prices:
        columns: {price_list_id: outer.id, variant_id: variant_id, min_quantity: min_quantity, amount_minor: amount_minor}

views:
  sales:
    about: "the rows of orders that count as sales, paid or not; net_minor is goods less discounts, before refunds"
    select: ["*", "subtotal_minor - discount_minor - iif(tax_inclusive, tax_minor, 0) AS net_minor"]
    from: orders WHERE status IN ('confirmed', 'partial', 'shipped', 'delivered')
  customers:
    about: over all orders, not only sales; spent_minor is paid orders less refunds
    select:
      - customer
      - lower(max(email)) AS email
      - (SELECT name FROM orders o WHERE o.customer = orders.customer ORDER BY created_at DESC, id DESC LIMIT 1) AS name
      - sum(status <> 'cancelled') AS orders
      - sum(iif(payment_status = 'paid', total_minor - refunded_minor, 0)) AS spent_minor
      - min(day) AS first_day
      - max(day) AS last_day
    from: orders WHERE customer IS NOT NULL GROUP BY customer

records:
  Event:
    required: [seq, aggregate_type, aggregate_id]
    properties: {seq: {type: integer}, aggregate_type: {type: string}, aggregate_id: {type: [integer, string]}}
  AuditEntry:
    required: [id, entity_type]
    properties: {id: {type: integer}, entity_type: {type: string}, entity_id: {type: [integer, string]}}

services:
  - name: events.list
    description: Which records the store's events were about, newest first.
    route: GET /api/admin/events
    rights: [store.operate]
    paged: true
    key: [seq]
    output: {type: array, items: {$ref: Event}}

  - name: audit.list
    description: Which records the store's staff have changed, newest first.
    route: GET /api/admin/audit
    rights: [store.operate]
    paged: true
    output: {type: array, items: {$ref: AuditEntry}}

  - name: locations.movements
    description: The changes to one location's stock, newest first.
    route: GET /api/admin/locations/{id}/movements
    rights: [inventory.read]
    input:
      properties: {id: {type: integer, minimum: 1}}
    paged: true
    output: {type: array, items: {$ref: Movement}}

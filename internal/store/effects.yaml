# What each writing service of services.yaml does. service.Effect names the keys,
# and docs/effects.md explains them.

shared:
  volatile: &volatile [updated_at, stock_on_hand, stock_reserved, available, used_count, redeemed_total, redeemed_orders]
  order: &order
    record: order
    id: request.id
    reads: [{name: order, service: orders.get, input: {id: request.id}}]
    label: "{before.number}"
    customer: before.email
    volatile: *volatile
  read_product: &read_product {name: product, service: products.get, input: {id: request.id}}
  product: &product
    record: product
    id: request.id
    reads: [*read_product]
    label: product {before.id} {quote before.title}
    volatile: *volatile
  read_variant: &read_variant {name: variant, service: variants.get, input: {id: request.id}}
  variant: &variant
    record: variant
    id: request.id
    label: "{before.sku}"
    volatile: *volatile
  # Some events are also sent by SMS.
  email_and_sms: &email_and_sms '(before.phone ?? "") == "" ? 1 : 2'
  reason_is_sent: &reason_is_sent '(request.reason ?? "") == "" ? 0 : 1'
  # A tracking number is shown to the customer, so words or a link in it count.
  tracking_is_text: &tracking_is_text '((request.tracking ?? "") + (request.carrier ?? "")) matches "[^A-Za-z0-9_-]" ? 1 : 0'
  product_text: &product_text [title, slug, description, seo_title, seo_description, vendor, product_type, tags]

effects:
  products.create:
    record: product
    measures:
      published: 'request.status == "active" ? 1 : 0'
      stock_change: '(request.stock ?? 0) + sum(map(request.variants ?? [], #.stock_on_hand ?? 0))'
      outbound_text: "1"
    only_with: {published: [status], stock_change: [stock, variants]}
    unmeasured: the price of a new product
    inverse: {service: products.update, input: {id: after.id, status: '"archived"'}}
    stays: The product is archived, not deleted.
    summary:
      - Create the[ {request.status}] product {quote request.title}[ at {money request.price_minor}][, with {len(request.variants)} variants]

  products.update:
    <<: *product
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

  products.set_collections:
    <<: *product
    reads:
      - *read_product
      - {name: discounts, service: discounts.list, input: {active: "true", limit: "200"}}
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
      input: {id: request.id}
      restores: {collection_ids: 'sort(map(before.collections, #.id))'}
    summary:
      - 'Put {record} in exactly these collections: {len(request.collection_ids) > 0 ? request.collection_ids : nil}'
      - Take {record} out of every collection

  variants.update:
    <<: *variant
    # Only the product has the variant's cost.
    reads:
      - {<<: *read_variant, if: request.product_id == nil}
      - {name: product, service: products.get, input: {id: 'request.product_id ?? variant.product_id'}}
    before: 'find(product.variants, #.id == request.id)'
    measures:
      price_change: |
        request.taxable != nil && request.taxable != before.taxable ? 100 :
        request.price_minor == nil ? nil : {from: before.price.amount_minor, to: request.price_minor, group: before.product_id}
      published: 'request.active == true && !before.active ? 1 : 0'
      removals: 'request.active == false && before.active ? 1 : 0'
    only_with: {price_change: [price_minor, taxable], published: [active], removals: [active]}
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
    <<: *product
    measures:
      price_change: |
        len(before.variants) == 0 ? nil :
        {from: min(map(before.variants, #.price.amount_minor)), to: request.price_minor, group: before.id, new: true}
      published: 'before.status == "active" && request.active != false ? 1 : 0'
      stock_change: request.stock_on_hand ?? 0
    only_with: {stock_change: [stock_on_hand]}
    inverse: {service: variants.update, input: {id: after.id, product_id: request.id, active: "false"}}
    stays: The variant is switched off, not deleted.
    summary:
      - Add a variant[ {quote request.sku}] to {record} at {money request.price_minor}[, with {request.stock_on_hand} in stock]

  inventory.update:
    <<: *variant
    reads:
      - *read_variant
      - {name: stock, service: inventory.by_location, input: {id: request.id}, if: request.set != nil}
      - {name: locations, service: locations.list, if: 'request.set != nil && (request.location_id ?? 0) == 0'}
    # What a count replaces decides its size, so that figure is not volatile.
    before: |
      merge(variant, {replaced: request.set == nil ? nil : (
        let at = (request.location_id ?? 0) > 0 ? request.location_id : find(locations, #.is_default).id;
        find(stock, #.location_id == at)?.on_hand ?? 0)})
    measures:
      stock_change: abs(request.adjust ?? (request.set - before.replaced))
    # By difference, so that sales since then survive.
    inverse:
      service: inventory.update
      if: (request.adjust ?? (request.set - before.replaced)) != 0
      input:
        id: request.id
        location_id: request.location_id
        adjust: -(request.adjust ?? (request.set - before.replaced))
    summary:
      - Set the stock of {record}[ from {before.replaced}] to {request.set}[ at location {request.location_id}]
      - 'Take {request.adjust < 0 ? -request.adjust : nil} from the stock of {record}[ at location {request.location_id}]'
      - Add {request.adjust} to the stock of {record}[ at location {request.location_id}]

  inventory.transfer:
    <<: *variant
    reads:
      - *read_variant
      - {name: locations, service: locations.list, if: '(request.to_location_id ?? 0) == 0'}
    measures: {stock_change: request.quantity}
    inverse:
      service: inventory.transfer
      input:
        id: request.id
        quantity: request.quantity
        to_location_id: request.from_location_id
        from_location_id: '(request.to_location_id ?? 0) > 0 ? request.to_location_id : find(locations, #.is_default).id'
    summary:
      - 'Move {request.quantity} of {record} from location {request.from_location_id} to location {request.to_location_id > 0 ? request.to_location_id : nil}'
      - Move {request.quantity} of {record} from location {request.from_location_id} to the default location

  orders.mark_paid:
    <<: *order
    measures:
      marked_paid: 'before.payment_status == "paid" ? 0 : before.total.amount_minor'
      messages: 'before.payment_status == "paid" ? 0 : 1'
    inverse:
      service: orders.mark_unpaid
      input: {id: request.id}
      if: before.payment_status != "paid"
      expects: &payment [before.payment_status, before.payment_reference, before.status, before.refunded]
    stays: The order stays confirmed. The email to the customer stays, and so does any gift card that the order bought.
    summary:
      - Mark {record} as paid[ ({money before.total.amount_minor})]

  orders.mark_unpaid:
    <<: *order
    measures:
      marked_unpaid: 'before.payment_status == "paid" ? before.total.amount_minor : 0'
    inverse:
      service: orders.mark_paid
      input: {id: request.id, reference: before.payment_reference}
      if: before.payment_status == "paid"
      expects: *payment
    stays: Marking it paid again sends the customer another email.
    summary:
      - Mark {record} as not paid[ ({money before.total.amount_minor})]

  orders.cancel:
    <<: *order
    measures:
      cancellations: 'before.status == "cancelled" ? 0 : 1'
      # The total leaves out what a gift card paid, and that goes back to the card.
      refunded: |
        let tax = before.tax_inclusive ? 0 : before.tax.amount_minor;
        let price = before.subtotal.amount_minor - before.discount.amount_minor + before.shipping.amount_minor +
          (before.payment_fee?.amount_minor ?? 0) + tax;
        before.status == "cancelled" ? 0 : max(0, price - before.total.amount_minor)
      messages: *email_and_sms
      outbound_text: *reason_is_sent
    only_with: {outbound_text: [reason]}
    stays: A cancelled order cannot be opened again, and the customer is told.
    summary:
      - Cancel {record}[ ({money before.total.amount_minor}, payment {before.payment_status})]

  orders.fulfill:
    <<: *order
    id: request.order_id
    reads: [{name: order, service: orders.get, input: {id: request.order_id}}]
    measures:
      shipped_unpaid: |
        before.payment_status == "paid" ? 0 : sum(map(before.line_items, {
          let line = #;
          let units = request.lines == nil ? line.quantity - line.shipped_quantity :
            sum(map(filter(request.lines, #.order_line_id == line.id), #.quantity));
          units * line.unit_price.amount_minor
        }))
      messages: *email_and_sms
      outbound_text: *tracking_is_text
    only_with: {outbound_text: [tracking, carrier]}
    stays: A parcel cannot be called back, and the customer is told.
    summary:
      - 'Ship {sum(map(request.lines, #.quantity))} of the units of {record}[, with the tracking number {quote request.tracking}]'
      - Ship all that is left of {record}[, with the tracking number {quote request.tracking}]

  orders.deliver:
    <<: *order
    measures: {messages: *email_and_sms}
    stays: A delivery cannot be taken back, and the customer is told.
    summary:
      - Mark {record} as delivered

  orders.refund:
    <<: *order
    measures:
      refunded: request.amount_minor ?? (before.total.amount_minor - before.refunded.amount_minor)
      messages: "1"
      outbound_text: *reason_is_sent
    only_with: {outbound_text: [reason]}
    stays: Money that has gone back cannot be taken again, and the customer is told.
    summary:
      - Refund {money request.amount_minor} of {record}
      - Refund all that is left[ ({money before.total.amount_minor - before.refunded.amount_minor})] of {record}

  orders.update:
    <<: *order
    measures:
      redirected: |
        (request.email ?? before.email) != before.email || (request.phone ?? before.phone ?? "") != (before.phone ?? "") ||
        (request.address != nil && request.address != before.address) ? before.total.amount_minor : 0
    only_with: {redirected: [email, phone, address]}
    inverse:
      service: orders.update
      input: {id: request.id}
      restores:
        email: before.email
        phone: before.phone ?? ""
        name: before.name ?? ""
        address: before.address
        payment_provider: before.payment_provider
        payment_reference: before.payment_reference ?? ""
        metadata: before.metadata
    summary:
      - Change the {others} of {record}
      - Save {record} unchanged

  orders.record_return:
    <<: *order
    measures:
      stock_change: 'sum(map(filter(request.lines, #.restock == true), #.quantity))'
      messages: "1"
      outbound_text: *reason_is_sent
    only_with: {outbound_text: [reason]}
    inverse: {service: orders.withdraw_return, input: {id: request.id, return_id: 'after["return"].id'}}
    stays: The return stays on the order as withdrawn, and the email to the customer stays.
    summary:
      - 'Record that {sum(map(request.lines, #.quantity))} of the units of {record} came back'

  orders.withdraw_return:
    <<: *order
    measures:
      stock_change: 'find(before.returns, #.id == request.return_id)?.restocked_units ?? 0'
      removals: "1"
    stays: A withdrawn return stays withdrawn; it can be recorded anew.
    summary:
      - Withdraw return {request.return_id} of {record}

  fulfillments.update:
    record: parcel
    id: request.id
    # The store has no route for one parcel.
    reads: [{name: order, service: orders.get, input: {id: request.order_id}}]
    before: 'find(order.fulfillments, #.id == request.id)'
    label: parcel {before.id} of {order.number}
    customer: order.email
    volatile: *volatile
    measures: {outbound_text: *tracking_is_text}
    inverse:
      service: fulfillments.update
      # A new number makes the store guess the carrier again.
      input: {id: request.id, order_id: request.order_id, carrier: 'before.carrier ?? ""'}
      restores: {tracking: 'before.tracking ?? ""', carrier: 'before.carrier ?? ""'}
    summary:
      - Change the tracking number of {record} to {quote request.tracking}[, and its {others}]
      - Change the {others} of {record}

  discounts.create:
    record: discount
    measures:
      discount: |
        request.active == false ? 0 :
        request.kind == "percentage" ? (request.value_bp ?? 10000) / 100 :
        request.kind == "fixed" && (request.min_subtotal_minor ?? 0) > 0 ?
          min(100, (request.value_minor ?? 0) * 100 / request.min_subtotal_minor) : 100
      outbound_text: "1"
    inverse: {service: discounts.update, input: {id: after.id, active: "false"}}
    stays: The discount is switched off, not deleted, and orders that used it keep it.
    summary:
      - 'Create the discount {quote request.code ?? request.title}, for {request.kind == "percentage" ? request.value_bp / 100 : nil} % off[ from {money request.min_subtotal_minor}]'
      - 'Create the discount {quote request.code ?? request.title}, for {money request.kind == "fixed" ? request.value_minor : nil} off[ from {money request.min_subtotal_minor}]'
      - Create the {request.kind} discount {quote request.code ?? request.title}[, from {money request.min_subtotal_minor}]

  discounts.update:
    record: discount
    id: request.id
    reads: [{name: discount, service: discounts.get, input: {id: request.id}}]
    label: the discount {before.code ?? before.title}
    volatile: *volatile
    measures:
      # Any change to the terms of a discount that ends up on may widen it.
      discount: |
        let kind = request.kind ?? before.kind;
        let minimum = request.min_subtotal_minor ?? before.min_subtotal_minor ?? 0;
        !(request.active ?? before.active) || all(keys(request), # in ["id", "title", "metadata"]) ? 0 :
        kind == "percentage" ? (request.value_bp ?? before.value_bp ?? 10000) / 100 :
        kind == "fixed" && minimum > 0 ? min(100, (request.value_minor ?? before.value_minor ?? 0) * 100 / minimum) : 100
      removals: 'request.active == false && before.active ? 1 : 0'
      outbound_text: "1"
    only_with: {removals: [active], outbound_text: [title, code]}
    inverse:
      service: discounts.update
      input: {id: request.id}
      restores:
        title: before.title
        kind: before.kind
        code: before.code
        value_bp: before.value_bp
        value_minor: before.value_minor
        scope: before.scope
        target_ids: before.target_ids ?? []
        min_subtotal_minor: before.min_subtotal_minor ?? 0
        starts_at: before.starts_at
        ends_at: before.ends_at
        usage_limit: before.usage_limit
        once_per_email: before.once_per_email
        active: before.active
        metadata: before.metadata
    stays: Orders that used the discount keep it. A code, a date or a limit on uses that it did not have before stays.
    summary:
      - 'Switch {record} {request.active == nil ? nil : request.active ? "on" : "off"}[, at {request.value_bp / 100} % off][, at {money request.value_minor} off][, and change its {others}]'
      - Change {record} to {request.value_bp / 100} % off[, and its {others}]
      - Change {record} to {money request.value_minor} off[, and its {others}]
      - Change the {others} of {record}
      - Save {record} unchanged

  collections.create:
    record: collection
    measures: {outbound_text: "1"}
    stays: The collection stays until a person deletes it.
    summary:
      - Create the collection {quote request.title}

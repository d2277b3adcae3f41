# yaml-language-server: $schema=../tool.schema.json
kind: service
shared:
  id: &id {type: integer, minimum: 1}
  text: &text {type: string}
  name: &name {type: string, minLength: 1}
  count: &count {type: integer, minimum: 0}
  positive: &positive {type: integer, minimum: 1}
  object: &object {type: object}
  direction: &direction {type: string, enum: [asc, desc]}
  address: &address
    type: object
    required: [line1, city, postal_code, country]
    additionalProperties: false
    properties: {name: *text, phone: *text, line1: *name, line2: *text, city: *name, state: *text, postal_code: *name, country: *name}
  volatile: &volatile [updated_at, stock_on_hand, stock_reserved, available, used_count, redeemed_total, redeemed_orders]
  one_order: &one_order
    record: order
    id: request.id
    reads: [{name: order, service: orders.get, input: {id: request.id}}]
    label: "{before.number}"
    # A counter sale has no email.
    customer: '(before.email ?? "") == "" ? before.number : before.email'
    volatile: *volatile
  # Some events are also sent by SMS.
  email_and_sms: &email_and_sms '(before.phone ?? "") == "" ? 1 : 2'
  reason_is_sent: &reason_is_sent '(request.reason ?? "") == "" ? 0 : 1'
  country_is_code: &country_is_code
    when: request.address != nil && (not (request.address.country matches "^[A-Za-z]{2}$") || upper(request.address.country) == "UK")
    message: Give the country as its two-letter code, such as GB for the United Kingdom.
  read_settings: &read_settings {name: settings, service: store.settings, once: true}
  # The total leaves out what a gift card paid.
  paid_by_card: &paid_by_card
    name: paid_by_card
    is: |
      let tax = before.tax_inclusive ? 0 : before.tax.amount_minor;
      let goods = before.subtotal.amount_minor - before.discount.amount_minor;
      max(0, goods + before.shipping.amount_minor + (before.payment_fee?.amount_minor ?? 0) + tax - before.total.amount_minor)
  from_exchange: &from_exchange 'any(before.discounts ?? [], (#.code ?? "") matches "(?i)^exchange-[0-9]+-mcp-")'
  marked: &marked {metadata: 'merge(request.metadata ?? {}, {mcp: marker})'}

services:
  - name: orders.list
    description: Orders in full, newest first.
    route: GET /api/admin/orders
    rights: [orders.read]
    input:
      properties:
        status: {type: string, enum: [pending, confirmed, partial, shipped, delivered, cancelled]}
        payment_status: {type: string, enum: [pending, paid, failed, refunded]}
        awaiting: {type: string, enum: [payment, shipment]}
        email: *text
        q: *text
        from: *text
        to: *text
        sort: {type: string, enum: [number, status, payment_status, email, name, total, created_at, id]}
        order: *direction
    unions:
      awaiting:
        # An order that was refunded in full keeps its status.
        shipment:
          - {status: confirmed, payment_status: paid}
          - {status: confirmed, payment_status: pending}
          - {status: confirmed, payment_status: failed}
          - {status: partial, payment_status: paid}
          - {status: partial, payment_status: pending}
          - {status: partial, payment_status: failed}
        # A cancelled order keeps its pending payment, and the store cannot leave one status out.
        payment:
          - {status: pending}
          - {status: confirmed, payment_status: pending}
          - {status: partial, payment_status: pending}
          - {status: shipped, payment_status: pending}
          - {status: delivered, payment_status: pending}
          - {status: confirmed, payment_status: failed}
          - {status: partial, payment_status: failed}
          - {status: shipped, payment_status: failed}
          - {status: delivered, payment_status: failed}
    paged: true
    searches: {q: [number*, email, name]}
    matches: {email: email}
    days: true
    rows_of: orders.get
    ranges: {from: created_at, to: created_at}
    output: {type: array, items: {$ref: Order}}

  - name: orders.get
    description: One order with its lines, parcels, refunds and returns. With lines_offset, the lines of a very large order come in pages.
    route: GET /api/admin/orders/{id}
    rights: [orders.read]
    input:
      properties: {id: *id, lines_offset: *count}
    unsent: [lines_offset]
    output: {$ref: Order}

  - name: orders.timeline
    description: What happened to an order and who did it, oldest first.
    route: GET /api/admin/orders/{id}/timeline
    rights: [orders.read]
    input:
      properties: {id: *id, order: {type: string, enum: [oldest, newest]}}
    paged: true
    output: {type: array, items: {$ref: TimelineEntry}}

  - name: orders.mark_paid
    description: Record an order's payment, which confirms a pending order.
    route: POST /api/admin/orders/{id}/mark-paid
    destructive: false
    rights: [orders.write]
    incidental: [reference]
    idempotent: true
    input:
      properties: {id: *id, reference: *text}
    output: {$ref: Order}
    effect:
      <<: *one_order
      measures:
        marked_paid: 'before.payment_status == "paid" ? 0 : before.total.amount_minor'
        messages: 'before.payment_status == "paid" ? 0 : 1'
      notices:
        - when: |
            before.payment_status != "paid" && before.payment_provider != "cod" && (before.payment_reference ?? "") != "" &&
            (request.reference ?? "") not in ["", before.payment_reference]
          message: The reference replaces the gateway's, so the store can no longer check or refund this payment there. An undo puts it back.
      landed: after.payment_status == "paid"
      inverse:
        service: orders.mark_unpaid
        input: {id: request.id, keep_reference: 'before.payment_reference ?? ""'}
        if: before.payment_status != "paid"
        expects: &payment {payment_status: after.payment_status, payment_reference: after.payment_reference, status: after.status, refunded: after.refunded}
      stays: The order stays confirmed, and a payment that had failed becomes pending. The email to the customer stays, and so do an invoice and any gift card that the order bought.
      summary:
        - Mark {record} as paid[ ({money before.total.amount_minor})]

  - name: orders.mark_unpaid
    description: Take back a payment recorded in error. No money moves, and a gateway's reference is kept.
    route: POST /api/admin/orders/{id}/mark-unpaid
    rights: [orders.write]
    idempotent: true
    input:
      properties: {id: *id, keep_reference: *text}
    unsent: [keep_reference]
    output: {$ref: Order}
    effect:
      <<: *one_order
      values:
        # The store erases the reference, which is all that links an order to its gateway. A cancelled order takes no patch.
        - name: reference
          is: |
            before.payment_status != "paid" || before.status == "cancelled" ? "" :
            request.keep_reference ?? (before.payment_provider == "cod" ? "" : before.payment_reference ?? "")
      then: {service: orders.update, if: reference != "", input: {id: request.id, payment_reference: reference}}
      notices:
        - when: before.status == "cancelled" && before.payment_status == "paid"
          message: A cancelled order cannot be marked paid again, so this has no undo, and its payment reference is erased.
      measures:
        marked_unpaid: 'before.payment_status == "paid" ? before.total.amount_minor : 0'
      landed: after.payment_status == "pending" && reference in ["", after.payment_reference]
      inverse:
        service: orders.mark_paid
        input: {id: request.id, reference: before.payment_reference}
        if: before.payment_status == "paid"
        unless: before.status == "cancelled" && before.payment_status == "paid"
        expects: *payment
      stays: Marking it paid again sends the customer another email.
      summary:
        - Mark {record} as not paid[ ({money before.total.amount_minor})]

  - name: orders.cancel
    description: Cancel an unshipped order and free its stock. No payment is refunded, but a gift card that paid is credited, and cards that the order bought are switched off.
    route: POST /api/admin/orders/{id}/cancel
    rights: [orders.write]
    incidental: [reason]
    idempotent: true
    input:
      properties: {id: *id, reason: *text}
    output: {$ref: Order}
    effect:
      <<: *one_order
      reads:
        - {name: order, service: orders.get, input: {id: request.id}}
        - {<<: *read_settings, if: 'order.payment_provider != "cod" && order.payment_status in ["pending", "failed"]'}
      values:
        - *paid_by_card
        - name: not_refunded
          is: 'before.payment_status == "paid" && before.status != "cancelled" ? before.total.amount_minor - before.refunded.amount_minor : 0'
        - name: awaits_gateway
          is: |
            before.payment_provider != "cod" && before.payment_status in ["pending", "failed"] &&
            before.status in ["pending", "confirmed"] && before.total.amount_minor > 0
        - name: can_ask
          is: |
            (before.payment_reference ?? "") != "" &&
            any(settings?.payment_methods ?? [], #.code == before.payment_provider && #.configured && #.checks_payments == true)
      # A cancelled order cannot be marked paid or refunded, whatever the gateway holds.
      holds:
        - name: gateway_may_have_payment
          when: awaits_gateway && !can_ask && before.payment_status == "pending"
          message: "{record} waits for a payment through {before.payment_provider}, which cannot be asked. Check there that the money has not come."
      first:
        service: orders.check_payment
        if: awaits_gateway && can_ask
        input: {id: request.id}
        refusals:
          - when: answer.gateway.paid
            message: "{record} was not cancelled: the gateway has its payment, so the store has now marked it paid."
      notices:
        - when: not_refunded > 0
          message: "Cancelling does not refund {record}: the shop keeps the {money not_refunded} that was paid, until it is refunded."
        - when: *from_exchange
          message: "{record} came from an exchange, and its credit does not go back by itself. Refund that on the first order[, {before.metadata.exchange_of}]."
      landed: after.status == "cancelled"
      evidence: {missed: after.status != "cancelled"}
      measures:
        cancellations: 'before.status == "cancelled" ? 0 : 1'
        refunded: 'before.status == "cancelled" ? 0 : paid_by_card'
        messages: *email_and_sms
        outbound_text: *reason_is_sent
      only_with: {outbound_text: [reason]}
      stays: A cancelled order cannot be opened again, and the customer is told.
      summary:
        - Cancel {record}[ ({money before.total.amount_minor}, payment {before.payment_status})]

  - name: orders.refund
    description: Send back the given amount of an order's payment, or all that is left.
    route: POST /api/admin/orders/{id}/refund
    rights: [orders.refund]
    incidental: [reason]
    # The store gives the gateway 60 s, and records a refund that we hang up on as failed.
    timeout: 62s
    everything: [amount_minor]
    input:
      properties: {id: *id, amount_minor: *positive, reason: {type: string, maxLength: 500}}
    output: {$ref: Order}
    effect:
      <<: *one_order
      measures:
        refunded: request.amount_minor ?? (before.total.amount_minor - before.refunded.amount_minor)
        messages: "1"
        outbound_text: *reason_is_sent
      only_with: {outbound_text: [reason]}
      values:
        - {name: earlier_refunds, is: 'map(before.refunds, #.id)'}
        # Until an exchange has its new order, all that its goods are worth is set aside.
        - name: exchanged
          is: |
            sum(map(filter(before.returns, #.status == "received" && #.metadata.exchange != nil),
              before.metadata["exchange_" + string(#.id)]?.credit_minor ?? #.refundable.amount_minor))
      holds:
        - name: exchanged_goods
          when: |
            let left = before.total.amount_minor - before.refunded.amount_minor;
            exchanged > 0 && (request.amount_minor ?? left) > left - exchanged
          message: "{money exchanged} of {record} has paid for goods in an exchange. Refund that part only if those have come back, or were never sent."
      # The store lists a refund before it calls the gateway, and as failed after any error, a timeout too.
      landed: |
        let own = filter(after.refunds, #.id not in earlier_refunds && date(#.created_at) < date(until) &&
          #.amount.amount_minor == (request.amount_minor ?? #.amount.amount_minor) && fold(#.reason ?? "") == fold(request.reason ?? ""));
        len(own) == 1 && own[0].status == "succeeded"
      evidence:
        source: the order's refunds
        missed: |
          none(after.refunds, #.id not in earlier_refunds && date(#.created_at) < date(until) &&
            #.amount.amount_minor == (request.amount_minor ?? #.amount.amount_minor))
        advice:
          - when: "true"
            message: If the order lists the refund as pending or failed, the money may still have gone back, and a person must check at the payment provider.
          - when: error.api_key && error.status == 500
            message: The store may be unable to refund for one of its API keys; give this server the store's admin token.
      stays: Money that has gone back cannot be taken again, and the customer is told.
      summary:
        - Refund {money request.amount_minor} of {record}
        - Refund all that is left[ ({money before.total.amount_minor - before.refunded.amount_minor})] of {record}

  - name: orders.update
    description: Change an order's contact or payment details. The address and metadata are replaced whole.
    route: PATCH /api/admin/orders/{id}
    rights: [orders.write]
    idempotent: true
    input:
      properties:
        id: *id
        email: *name
        phone: *text
        name: *text
        address: *address
        payment_provider: *name
        payment_reference: *text
        metadata: *object
    output: {$ref: Order}
    effect:
      <<: *one_order
      values:
        - *paid_by_card
        - name: only_notes
          is: |
            request.metadata != nil && request.metadata?.notes != before.metadata?.notes &&
            merge(request.metadata ?? {}, {notes: ""}) == merge(before.metadata ?? {}, {notes: ""})
      refusals: [*country_is_code]
      notices:
        - when: request.address != nil && request.address != before.address && len(before.fulfillments) > 0
          message: A parcel of {record} has left already, for the old address.
        - when: |
            request.address != nil &&
            fold(request.address.country + " " + (request.address.state ?? "")) != fold(before.address.country + " " + (before.address.state ?? ""))
          message: The store keeps the tax and shipping of the old address.
      measures:
        redirected: |
          (request.email ?? before.email) != before.email || (request.phone ?? before.phone ?? "") != (before.phone ?? "") ||
          (request.address != nil && request.address != before.address) ?
            max(before.total.amount_minor + paid_by_card, before.subtotal.amount_minor) : 0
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
        reads: [{name: order, service: orders.get, input: {id: request.id}}]
        conflicts:
          - when: |
              any([request.address, request.name, request.phone], # != nil) && any(order.fulfillments, date(#.created_at) > date(change.at))
            message: the order has been shipped with these details since
      summary:
        - '{only_notes && string(request.metadata?.notes ?? "") startsWith string(before.metadata?.notes ?? "") && request.metadata?.notes != nil ? "Add" : nil} a note to {record}[, and change its {others}]'
        - 'Change the {request.metadata != nil && only_notes ? "notes" : nil} of {record}[, and its {others}]'
        - 'Change the {request.metadata != nil ? "extra" : nil} details of {record}[, and its {others}]'
        - Change the {others} of {record}
        - Save {record} unchanged

  - name: orders.create
    description: Place an order for a customer at the shop's prices, to be paid on delivery or marked paid later.
    route: POST /api/admin/orders
    destructive: false
    rights: [orders.write]
    incidental: [metadata]
    input:
      required: [email, address, lines, payment_method]
      properties:
        email: *name
        name: *text
        phone: *text
        address: *address
        lines:
          type: array
          minItems: 1
          maxItems: 200
          items: {type: object, required: [variant_id, quantity], additionalProperties: false, properties: {variant_id: *id, quantity: *positive}}
        payment_method: *name
        discount_code: *name
        shipping_rate_id: *id
        metadata: *object
    output: {$ref: PlacedOrder}
    effect:
      record: order
      reads:
        - {name: variants, service: variants.get, for_each: request.lines, input: {id: item.variant_id}}
        - {name: rates, service: tax_rates.list, once: true}
      values:
        # The store compares a state with its rates' letter for letter, and charges no tax if none is the same.
        - name: taxed_states
          is: |
            uniq(map(filter(rates ?? [], #.active && #.country == upper(request.address.country) && (#.state ?? "") != ""), #.state))
      volatile: *volatile
      refusals:
        - *country_is_code
        - when: |
            let state = upper(request.address.state ?? "");
            let isCode = state matches "^[A-Z0-9]{1,3}$";
            len(taxed_states) > 0 && state not in taxed_states && (
              trim(state) == "" || any(taxed_states, fold(#) == fold(state)) ||
              none(taxed_states, isCode ? len(#) == len(state) : len(#) > 3))
          message: Tax here depends on the state, and the store would charge none. Give the state as the shop's tax rates write it, like {take(taxed_states, 3)}.
        - when: |
            rates == nil && upper(request.address.country) in ["US", "CA", "AU"] && not ((request.address.state ?? "") matches "^[A-Za-z]{2,3}$")
          message: Tax may depend on the state, and the shop's rates could not be read. Give the state as its code, such as TX.
        - when: request.payment_method != "cod"
          message: A gateway that fails would leave an order behind with its stock reserved, and only the shopper can pay one. Use the payment method cod, and mark the order paid when the money arrives.
      measures:
        ordered: |
          sum(map(request.lines, {
            let line = #;
            line.quantity * find(variants, #.id == line.variant_id).price.amount_minor
          }))
        messages: '(request.phone ?? "") == "" ? 1 : 2'
        outbound_text: "1"
      sends: *marked
      evidence:
        source: the customer's orders
        reads: [{name: orders, service: orders.list, input: {email: trim(request.email), from: since}, all: true}]
        after: 'find(orders, #.metadata.mcp == marker)'
        reply: "{order: after}"
      stays: An order cannot be deleted, only cancelled, and the customer is told.
      summary:
        - 'Place an order for {request.email}, of {sum(map(request.lines, #.quantity))} units[ of {map(variants, #.sku)}][, with the code {request.discount_code}]'

  - name: orders.set_lines
    description: Change the lines of an unshipped order. It must name every line by its id; a quantity of 0 removes one, and a variant_id adds one.
    route: PUT /api/admin/orders/{id}/lines
    rights: [orders.write]
    input:
      required: [lines]
      properties:
        id: *id
        lines:
          type: array
          minItems: 1
          items:
            type: object
            required: [quantity]
            additionalProperties: false
            oneOf: [{required: [id]}, {required: [variant_id]}]
            properties: {id: *id, variant_id: *id, quantity: *count}
    output: {$ref: EditedOrder}
    effect:
      <<: *one_order
      reads:
        - {name: order, service: orders.get, input: {id: request.id}}
        - name: variants
          service: variants.get
          for_each: |
            let known = groupBy(order.line_items, string(#.id));
            uniq(filter(map(request.lines, {
              let line = #;
              let old = first(known[string(line.id ?? 0)] ?? []);
              line.quantity > (old?.quantity ?? 0) ? old?.variant_id ?? line.variant_id : nil
            }), # != nil))
          input: {id: item}
        - {name: stock, service: inventory.by_location, for_each: 'filter(variants, #.track_inventory && !#.continue_selling)', input: {id: item.id}}
      # added has the units that each variant gains. A line keeps its own price, so they are worth the higher one.
      before: |
        let known = groupBy(order.line_items, string(#.id));
        merge(order, {added: map(variants, {
          let variant = #;
          let units = sum(map(request.lines, {
            let line = #;
            let old = first(known[string(line.id ?? 0)] ?? []);
            (old?.variant_id ?? line.variant_id) == variant.id ? max(0, line.quantity - (old?.quantity ?? 0)) : 0
          }));
          let prices = map(filter(order.line_items, #.variant_id == variant.id), #.unit_price.amount_minor);
          ({variant_id: variant.id, sku: variant.sku, units: units, worth: units * max(concat(prices, [variant.price.amount_minor]))})
        })})
      values:
        - *paid_by_card
        - {name: quantities, is: 'map(before.line_items, ({id: #.id, quantity: #.quantity}))'}
        - name: units_off
          is: |
            let named = groupBy(request.lines, string(#.id ?? 0));
            map(before.line_items, #.quantity - (first(named[string(#.id)] ?? [])?.quantity ?? 0))
        - name: worth_off
          is: |
            sum(map(before.line_items, units_off[#index] * #.unit_price.amount_minor)) - sum(map(filter(request.lines, #.id == nil), {
              let line = #;
              line.quantity * (find(variants, #.id == line.variant_id)?.price?.amount_minor ?? 0)
            }))
      refusals:
        - when: *from_exchange
          message: "{record} came from an exchange, and other lines would change its credit. Place a further order, or cancel this one."
        - when: "!before.tax_inclusive && before.tax.amount_minor > 0"
          message: The store would drop the tax from this order's total. Cancel the order and place a new one instead.
        - when: |
            let named = groupBy(request.lines, string(#.id ?? 0));
            any(before.line_items, named[string(#.id)] == nil)
          message: The store removes a line that is left out. Name every line of the order, with the quantity 0 for one that is to go.
        - when: paid_by_card > 0
          message: A gift card has paid for a part of this order, and the store may leave that out of the new total. Cancel the order and place a new one instead.
        # The store refunds no more than the new total, and edits no order that has a refund.
        - when: |
            before.payment_status == "paid" && (worth_off > 0 || (before.discount.amount_minor > 0 && any(units_off, # > 0)))
          message: The order is paid, and once its total is lower the store cannot give the difference back. Refund those units and ship only the rest, or refund and cancel the order and place a new one.
        # A line grows only from its own location, and a new one needs a location that covers all of it.
        # Lines of one variant may draw on the same location, so it must cover them all.
        - when: |
            let known = groupBy(before.line_items, string(#.id));
            let gains = groupBy(before.added, string(#.variant_id));
            let stocked = groupBy(flatten(stock), string(#.variant_id));
            any(request.lines, {
              let line = #;
              let old = first(known[string(line.id ?? 0)] ?? []);
              let variant = string(old?.variant_id ?? line.variant_id ?? 0);
              let needed = first(gains[variant] ?? [])?.units ?? 0;
              let places = stocked[variant] ?? [];
              line.quantity > (old?.quantity ?? 0) && len(places) > 0 && (old == nil ? none(places, #.active && #.available >= needed) :
                any(places, #.location_id == old.location_id && #.available < needed))
            })
          message: There is not enough stock for the units that this adds. A line takes them from one location.
        - when: |
            any(before.line_items, {
              let old = #;
              old.variant_id == nil && any(request.lines, #.id == old.id && #.quantity > old.quantity)
            })
          message: A line whose variant has been deleted cannot grow.
      notices:
        - when: before.payment_status == "paid" && worth_off < 0
          message: The order stays marked paid and no money moves, so collect the difference.
        - when: before.tax_inclusive && before.tax.amount_minor > 0
          message: The total is right, but the store keeps the tax of the old lines, in its reports and invoices too.
        - when: 'before.tax.amount_minor == 0 && before.tax_exemption == nil && any(variants, #.taxable)'
          message: The store charges no tax on the units that are added. If tax is due at this address, place a new order instead.
      landed: |
        let present = groupBy(after.line_items, string(#.id));
        let newest = max(map(quantities, #.id));
        let fresh = filter(after.line_items, #.id > newest);
        all(request.lines, {
          let line = #;
          line.id != nil ? (first(present[string(line.id)] ?? [])?.quantity ?? 0) == line.quantity :
            line.quantity == 0 || any(fresh, #.variant_id == line.variant_id && #.quantity == line.quantity)
        })
      evidence:
        source: the order's lines
        missed: 'map(after.line_items, ({id: #.id, quantity: #.quantity})) == quantities'
      measures:
        ordered: 'sum(map(before.added, #.worth))'
        removals: |
          let named = groupBy(request.lines, string(#.id ?? 0));
          count(before.line_items, {
            let old = #;
            any(named[string(old.id)] ?? [], #.quantity < old.quantity)
          })
      stays: The lines can be changed again, but one that was removed returns only at today's price.
      summary:
        - 'Change the lines of {record} to {sum(map(request.lines, #.quantity))} units[, from {sum(map(before.line_items, #.quantity))}][, adding {map(before.added, #.sku)} for {money sum(map(before.added, #.worth))}]'

  - name: orders.check_payment
    description: Ask the gateway about an order's payment, and mark the order paid if the gateway says so.
    route: POST /api/admin/orders/{id}/check-payment
    destructive: false
    rights: [orders.write]
    idempotent: true
    input:
      properties: {id: *id}
    output: {$ref: PaymentCheck}
    effect:
      <<: *one_order
      # The gateway vouches for the money, so this is not among marked_paid.
      measures: {messages: 'before.payment_status == "paid" ? 0 : 1'}
      landed: after.payment_status == "paid"
      evidence:
        missed: after.payment_status != "paid"
        # A gateway that cannot be reached is a 500, before anything is written.
        doubt: error.status > 500
      stays: An order that the gateway calls paid is marked so, and the customer is told.
      summary:
        - Ask the gateway whether {record} is paid, and record it if so

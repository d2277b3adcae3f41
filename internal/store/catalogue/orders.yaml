services:
  orders.list:
    about: Orders in full, newest first.
    route: GET /orders
    rights: [orders.read]
    input:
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
        shipment: [{status: confirmed}, {status: partial}]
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
    rows_of: orders.get
    ranges: {from: created_at, to: created_at}
    output: Order[]

  orders.get:
    about: One order with its lines, parcels, refunds and returns. With lines_offset, the lines of a very large order come in pages.
    route: GET /orders/{id}
    rights: [orders.read]
    input: {id: *id, lines_offset: *count}
    unsent: [lines_offset]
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
    about: Cancel an unshipped order and free its stock. No payment is refunded, but a gift card that paid is credited, and cards that the order bought are switched off.
    route: POST /orders/{id}/cancel
    rights: [orders.write]
    incidental: [reason]
    idempotent: true
    destructive: true
    input: {id: *id, reason: *text}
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
      address: *address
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

  orders.create:
    about: Place an order for a customer at the shop's prices, to be paid on delivery or marked paid later.
    route: POST /orders
    rights: [orders.write]
    required: [email, address, lines, payment_method]
    input:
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
    output: PlacedOrder

  orders.set_lines:
    about: Change the lines of an unshipped order. It must name every line by its id; a quantity of 0 removes one, and a variant_id adds one.
    route: PUT /orders/{id}/lines
    rights: [orders.write]
    destructive: true
    required: [lines]
    input:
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
    output: EditedOrder

  orders.check_payment:
    about: Ask the gateway about an order's payment, and mark the order paid if the gateway says so.
    route: POST /orders/{id}/check-payment
    rights: [orders.write]
    idempotent: true
    input: {id: *id}
    output: PaymentCheck

effects:
  orders.mark_paid:
    <<: *one_order
    measures:
      marked_paid: 'before.payment_status == "paid" ? 0 : before.total.amount_minor'
      messages: 'before.payment_status == "paid" ? 0 : 1'
    inverse:
      service: orders.mark_unpaid
      input: {id: request.id}
      if: before.payment_status != "paid"
      expects: &payment {payment_status: after.payment_status, payment_reference: after.payment_reference, status: after.status, refunded: after.refunded}
    stays: The order stays confirmed. The email to the customer stays, and so does any gift card that the order bought.
    summary:
      - Mark {record} as paid[ ({money before.total.amount_minor})]

  orders.mark_unpaid:
    <<: *one_order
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
    <<: *one_order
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

  orders.refund:
    <<: *one_order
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
    <<: *one_order
    refusals: [*country_is_code]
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

  orders.create:
    record: order
    reads: [{name: variants, service: variants.get, for_each: request.lines, input: {id: item.variant_id}}]
    volatile: *volatile
    refusals:
      - *country_is_code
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
    stays: An order cannot be deleted, only cancelled, and the customer is told.
    summary:
      - 'Place an order for {request.email}, of {sum(map(request.lines, #.quantity))} units[ of {map(variants, #.sku)}][, with the code {request.discount_code}]'

  orders.set_lines:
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
        ({sku: variant.sku, units: units, worth: units * max(concat(prices, [variant.price.amount_minor])),
          short: variant.track_inventory && !variant.continue_selling && variant.available < units})
      })})
    refusals:
      - when: "!before.tax_inclusive && before.tax.amount_minor > 0"
        message: The store would drop the tax from this order's total. Cancel the order and place a new one instead.
      - when: |
          let named = groupBy(request.lines, string(#.id ?? 0));
          any(before.line_items, named[string(#.id)] == nil)
        message: The store removes a line that is left out. Name every line of the order, with the quantity 0 for one that is to go.
      - when: 'any(before.added, #.short)'
        message: There is not enough stock for the units that this adds.
      - when: |
          any(before.line_items, {
            let old = #;
            old.variant_id == nil && any(request.lines, #.id == old.id && #.quantity > old.quantity)
          })
        message: A line whose variant has been deleted cannot grow.
    notices:
      - when: before.payment_status == "paid" && after.changed.balance_minor != 0
        message: The order stays paid and no money has moved; collect or refund the balance.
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

  orders.check_payment:
    <<: *one_order
    # The gateway vouches for the money, so this is not among marked_paid.
    measures: {messages: 'before.payment_status == "paid" ? 0 : 1'}
    stays: An order that the gateway calls paid is marked so, and the customer is told.
    summary:
      - Ask the gateway whether {record} is paid, and record it if so

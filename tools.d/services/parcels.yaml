# yaml-language-server: $schema=../tool.schema.json
kind: service
shared:
  id: &id {type: integer, minimum: 1}
  text: &text {type: string}
  name: &name {type: string, minLength: 1}
  flag: &flag {type: boolean}
  count: &count {type: integer, minimum: 0}
  positive: &positive {type: integer, minimum: 1}
  object: &object {type: object}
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
  # A tracking number is shown to the customer, so words or a link in it count.
  tracking_is_text: &tracking_is_text '((request.tracking ?? "") + (request.carrier ?? "")) matches "[^A-Za-z0-9_-]" ? 1 : 0'
  read_settings: &read_settings {name: settings, service: store.settings, once: true}
  marked: &marked {metadata: 'merge(request.metadata ?? {}, {mcp: marker})'}
  # A mail provider that did not answer may have sent the message.
  mail_doubt: &mail_doubt error.status >= 500 || error.code == "provider_unreachable"

services:
  - name: carriers.list
    description: The carriers that the store can link tracking numbers to.
    route: GET /api/admin/carriers
    rights: [orders.read]
    output: {type: array, items: {$ref: Carrier}}

  - name: notifications.list
    description: The emails and text messages that the store has sent, or failed to send, newest first.
    route: GET /api/admin/notifications
    rights: [orders.read]
    input:
      properties:
        q: *text
        channel: {type: string, enum: [email, sms]}
        status: {type: string, enum: [sent, logged, failed]}
        event: *name
    paged: true
    searches: {q: [to, order_number]}
    output: {type: array, items: {$ref: Notification}}

  - name: orders.fulfill
    description: Ship the given lines of an order, or all that remains.
    route: POST /api/admin/create-fulfillment
    destructive: false
    rights: [orders.fulfill]
    incidental: [meta]
    everything: [lines]
    input:
      required: [order_id]
      properties:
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
    output: {$ref: Order}
    effect:
      <<: *one_order
      id: request.order_id
      reads:
        - {name: order, service: orders.get, input: {id: request.order_id}}
        - &read_carriers {name: carriers, service: carriers.list, if: request.carrier != nil, once: true}
        - {<<: *read_settings, if: '(request.provider ?? "manual") != "manual"'}
        - name: products
          service: products.get
          for_each: 'take(uniq(map(filter(order.line_items, #.product_id != nil && #.shipped_quantity < #.quantity), #.product_id)), 200)'
          input: {id: item}
          once: true
      values:
        - &carrier_code
          name: carrier
          is: 'find(carriers ?? [], fold(request.carrier ?? "") in [fold(#.code), fold(#.name)])?.code'
        - {name: archived, is: 'map(filter(products ?? [], #.status == "archived"), #.title)'}
        - {name: is_manual, is: '(request.provider ?? "manual") == "manual"'}
      refusals:
        - when: before.payment_status == "refunded"
          message: The order has been refunded in full, so it is not to be shipped. Cancel it, or place a new order.
      notices:
        - when: 'before.refunded.amount_minor > 0 || any(before.refunds, #.status == "pending")'
          message: "{record} has a refund[ of {money before.refunded.amount_minor > 0 ? before.refunded.amount_minor : nil}], so check that all of these goods are still wanted."
        - when: len(archived) > 0
          message: "{record} has a product that has been archived: {quote archived}."
        - when: carriers != nil && request.carrier != "" && carrier == nil
          message: The store does not know the carrier {quote request.carrier}, so the customer gets no tracking link.
      sends: {carrier: carrier, meta: 'merge(request.meta ?? {}, {mcp: marker})'}
      landed: 'any(after.fulfillments, #.metadata?.mcp == marker)'
      evidence:
        source: the order's parcels
        # A carrier may have sold a label for a parcel that the store did not keep.
        missed: is_manual
        doubt: |
          error.status >= 500 || (!is_manual && error.status in [409, 422] && before.status in ["confirmed", "partial"] &&
            none(settings?.fulfillment_providers ?? [], #.code == request.provider && !#.configured))
        advice: [{when: "!is_manual", message: "The carrier may have sold a label even if the order shows no parcel, so a person must check there."}]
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

  - name: orders.deliver
    description: Mark a shipped order and its parcels delivered.
    route: POST /api/admin/orders/{id}/deliver
    destructive: false
    rights: [orders.write]
    idempotent: true
    input:
      properties: {id: *id}
    output: {$ref: Order}
    effect:
      <<: *one_order
      measures: {messages: *email_and_sms}
      landed: after.status == "delivered"
      stays: A delivery cannot be taken back, and the customer is told.
      summary:
        - Mark {record} as delivered

  - name: orders.record_return
    description: Record goods that came back, and restock those marked so. No money moves.
    route: POST /api/admin/orders/{id}/returns
    destructive: false
    rights: [orders.write]
    incidental: [reason, metadata]
    input:
      required: [lines]
      properties:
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
    output: {$ref: RecordedReturn}
    effect:
      <<: *one_order
      measures:
        stock_change: 'sum(map(filter(request.lines, #.restock == true), #.quantity))'
        messages: "1"
        outbound_text: *reason_is_sent
      only_with: {outbound_text: [reason]}
      notices:
        - when: 'any(before.discounts ?? [], (#.code ?? "") matches "(?i)^exchange-[0-9]+-mcp-")'
          message: "{record} came from an exchange, so the worth of its goods leaves that credit out. Refund their share of it on the first order[, {before.metadata.exchange_of}]."
      sends: *marked
      adds:
        exchanged_minor: |
          let exchanged = filter(before.returns, #.status == "received" && #.metadata.exchange != nil);
          len(exchanged) == 0 ? nil : sum(map(exchanged, before.metadata["exchange_" + string(#.id)]?.credit_minor ?? #.refundable.amount_minor))
        # The store rounds each return's share down, so the last unit of a line, or of the order, gets the remainder.
        due_minor: |
          let placed = after.order;
          let own = after["return"];
          let returns = filter(placed.returns, #.status == "received");
          let tax = placed.tax_inclusive ? 0 : 1;
          let worth = map([returns, filter(returns, #.id != own.id)], {
            let back = flatten(map(#, #.lines));
            let lines = map(placed.line_items, {
              let line = #;
              let parts = filter(back, #.order_line_id == line.id);
              let whole = sum(map(parts, #.quantity)) >= line.quantity;
              let exact = whole && placed.discount.amount_minor == 0;
              ({whole: whole, worth: exact ? line.total.amount_minor + tax * line.tax.amount_minor : sum(map(parts, #.refundable.amount_minor))})
            });
            let goods = placed.subtotal.amount_minor - placed.discount.amount_minor + tax * sum(map(placed.line_items, #.tax.amount_minor));
            all(lines, #.whole) ? goods : sum(map(lines, #.worth))
          });
          let due = worth[0] - worth[1];
          abs(due - own.refundable.amount_minor) <= 2 * sum(map(placed.line_items, #.quantity)) ? max(0, due) : own.refundable.amount_minor
      landed: 'any(after.returns, #.metadata.mcp == marker)'
      evidence:
        source: the order's returns
        missed: "true"
        reply: '{order: after, "return": find(after.returns, #.metadata.mcp == marker)}'
      inverse:
        service: orders.withdraw_return
        input: {id: request.id, return_id: 'after["return"].id'}
        reads:
          - {name: order, service: orders.get, input: {id: request.id}}
          - name: counts
            service: inventory.movements
            for_each: |
              let restocked = map(filter(find(order.returns, #.id == request.return_id)?.lines ?? [], #.restocked), #.order_line_id);
              filter(order.line_items, #.id in restocked && #.variant_id != nil)
            input: {id: item.variant_id, kind: '"stock_take"', from: change.since}
            all: true
          - name: credits
            service: discounts.list
            if: 'any(order.returns, #.id == request.return_id && #.metadata.exchange != nil)'
            input: {q: '"EXCHANGE-" + string(request.return_id) + "-MCP-"'}
            all: true
        conflicts:
          - when: 'any(credits ?? [], #.active || #.used_count > 0)'
            message: the return has given credit for an exchange, and without it the same goods could be credited again
          - when: &refunded_since |
              let recorded = find(order.returns, #.id == request.return_id && #.status == "received");
              recorded != nil && any(order.refunds, date(#.created_at) >= date(recorded.created_at))
            message: the return has been refunded, and without it the same goods could be refunded again
          - when: |
              any(flatten(counts), {
                let reason = #.reason ?? "";
                date(#.created_at) > date(change.at) && none(change.markers, reason contains #)
              })
            message: what it restocked has been counted since
      stays: The return stays on the order as withdrawn, and the email to the customer stays.
      summary:
        - 'Record that {sum(map(request.lines, #.quantity))} of the units of {record} came back'

  - name: orders.withdraw_return
    description: Withdraw a return, and take what it restocked off the shelf.
    route: DELETE /api/admin/orders/{id}/returns/{return_id}
    rights: [orders.write]
    idempotent: true
    input:
      properties: {id: *id, return_id: *id}
    output: {$ref: Order}
    effect:
      <<: *one_order
      holds:
        - name: refunded_return
          when: *refunded_since
          message: "{record} has had a refund since this return. Without the return, the same goods could be refunded again."
        - name: exchanged_goods
          when: 'any(before.returns, #.id == request.return_id && #.status == "received" && #.metadata.exchange != nil)'
          message: This return of {record} was for an exchange. Without it, the same goods could be credited again.
      landed: 'any(after.returns, #.id == request.return_id && #.status == "withdrawn")'
      measures:
        stock_change: 'find(before.returns, #.id == request.return_id)?.restocked_units ?? 0'
        removals: "1"
      stays: A withdrawn return stays withdrawn; it can be recorded anew.
      summary:
        - Withdraw return {request.return_id} of {record}

  - name: fulfillments.update
    description: Change a parcel's tracking number or carrier. With order_id, the parcel can be read first.
    route: PATCH /api/admin/fulfillments/{id}
    rights: [orders.fulfill]
    idempotent: true
    input:
      anyOf: [{required: [tracking]}, {required: [carrier]}]
      properties: {id: *id, order_id: *id, tracking: *text, carrier: *text}
    unsent: [order_id]
    output: {$ref: Fulfillment}
    effect:
      record: parcel
      id: request.id
      # The store has no route for one parcel.
      reads:
        - {name: order, service: orders.get, input: {id: request.order_id}}
        - {name: carriers, service: carriers.list, once: true}
      before: 'find(order.fulfillments, #.id == request.id)'
      values: [*carrier_code]
      label: parcel {before.id} of {order.number}
      customer: order.email
      volatile: *volatile
      sends: {carrier: carrier}
      measures: {outbound_text: *tracking_is_text}
      inverse:
        service: fulfillments.update
        # A new number makes the store guess the carrier again, and a patch takes only a carrier that it knows.
        input:
          id: request.id
          order_id: request.order_id
          carrier: 'carriers == nil || any(carriers, #.code == before.carrier) ? before.carrier ?? "" : ""'
        restores: {tracking: 'before.tracking ?? ""', carrier: 'before.carrier ?? ""'}
      notices:
        - when: 'carriers != nil && (before.carrier ?? "") != "" && none(carriers, #.code == before.carrier)'
          message: The store does not know the carrier {quote before.carrier}, so it drops that name, and an undo cannot put it back.
      summary:
        - Change the tracking number of {record} to {quote request.tracking}[, and its {others}]
        - Change the {others} of {record}

  - name: fulfillments.delete
    description: Take a parcel off its order, whose units can then be shipped again. The carrier is not told.
    route: DELETE /api/admin/fulfillments/{id}
    rights: [orders.fulfill]
    idempotent: true
    input:
      required: [order_id]
      properties: {id: *id, order_id: *id}
    unsent: [order_id]
    output: {$ref: Order}
    effect:
      record: parcel
      id: request.id
      reads: [{name: order, service: orders.get, input: {id: request.order_id}}]
      before: 'find(order.fulfillments, #.id == request.id)'
      label: parcel {before.id} of {order.number}
      customer: order.email
      volatile: *volatile
      # Reading the parcel also proves that it is this order's, which the store does not check.
      refusals:
        - {when: before.status == "delivered", message: "A delivered parcel cannot be taken back; record a return instead."}
      measures:
        removals: "1"
        # If the parcel has really left, its goods can now go out a second time.
        ordered: |
          sum(map(before.lines ?? [], {
            let line = #;
            line.quantity * find(order.line_items, #.id == line.order_line_id).unit_price.amount_minor
          }))
      landed: after == nil
      stays: The parcel cannot be put back, only shipped anew. Its booking with the carrier stays.
      summary:
        - Take back {record}[, with the tracking number {quote before.tracking}]

  - name: notifications.resend
    description: Send one of an order's messages again, to the address that it first went to.
    route: POST /api/admin/notifications/{id}/resend
    destructive: false
    rights: [orders.write]
    input:
      required: [order_number]
      properties: {id: *id, order_number: *name}
    unsent: [order_number]
    output: {$ref: Notification}
    effect:
      record: message
      id: request.id
      reads:
        - {name: order, service: orders.find, input: {number: request.order_number}}
        - {name: messages, service: notifications.list, input: {q: order.number}, all: true}
      before: 'find(messages, #.id == request.id && #.order_number == order.number)'
      values: [{name: last_message, is: 'max(map(messages, #.id))'}]
      landed: 'any(log, #.resend_of == request.id && #.id > last_message && #.status != "failed")'
      evidence:
        source: the log of messages
        reads: [{name: log, service: notifications.list, input: {q: order.number}, all: true}]
        missed: 'none(log, #.resend_of == request.id && #.id > last_message)'
        reply: 'find(log, #.resend_of == request.id)'
        doubt: *mail_doubt
      label: the {before.channel} {quote before.title ?? before.event} of {order.number}
      customer: order.email
      refusals:
        - when: lower(before.to) != lower(order.email) && before.to != order.phone
          message: It would go to the address that it first went to, which is no longer the order's.
      measures: {messages: "1"}
      stays: A message cannot be called back.
      summary:
        - Send {record} again

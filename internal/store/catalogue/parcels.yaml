services:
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

  fulfillments.delete:
    about: Take a parcel off its order, whose units can then be shipped again. The carrier is not told.
    route: DELETE /fulfillments/{id}
    rights: [orders.fulfill]
    idempotent: true
    destructive: true
    required: [order_id]
    input: {id: *id, order_id: *id}
    unsent: [order_id]
    output: Order

  notifications.list:
    about: The emails and text messages that the store has sent, or failed to send, newest first.
    route: GET /notifications
    rights: [orders.read]
    input:
      q: *text
      channel: {type: string, enum: [email, sms]}
      status: {type: string, enum: [sent, logged, failed]}
      event: *name
    paged: true
    searches: {q: [to, order_number]}
    output: Notification[]

  notifications.resend:
    about: Send one of an order's messages again, to the address that it first went to.
    route: POST /notifications/{id}/resend
    rights: [orders.write]
    required: [order_number]
    input: {id: *id, order_number: *name}
    unsent: [order_number]
    output: Notification

effects:
  orders.fulfill:
    <<: *one_order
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
    <<: *one_order
    measures: {messages: *email_and_sms}
    stays: A delivery cannot be taken back, and the customer is told.
    summary:
      - Mark {record} as delivered

  orders.record_return:
    <<: *one_order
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
    <<: *one_order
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

  fulfillments.delete:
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
    stays: The parcel cannot be put back, only shipped anew. Its booking with the carrier stays.
    summary:
      - Take back {record}[, with the tracking number {quote before.tracking}]

  notifications.resend:
    record: message
    id: request.id
    reads:
      - {name: sent, service: notifications.list, input: {q: request.order_number}, all: true}
      - {name: order, service: orders.find, input: {number: request.order_number}}
    before: 'find(sent, #.id == request.id && #.order_number == order.number)'
    label: the {before.channel} {quote before.title ?? before.event} of {order.number}
    customer: order.email
    refusals:
      - when: lower(before.to) != lower(order.email) && before.to != order.phone
        message: It would go to the address that it first went to, which is no longer the order's.
    measures: {messages: "1"}
    stays: A message cannot be called back.
    summary:
      - Send {record} again

# yaml-language-server: $schema=../tool.schema.json
kind: service
shared:
  id: &id {type: integer, minimum: 1}
  text: &text {type: string}
  name: &name {type: string, minLength: 1}
  flag: &flag {type: boolean}
  count: &count {type: integer, minimum: 0}
  volatile: &volatile [updated_at, stock_on_hand, stock_reserved, available, used_count, redeemed_total, redeemed_orders]
  # A mail provider that did not answer may have sent the message.
  mail_doubt: &mail_doubt error.status >= 500 || error.code == "provider_unreachable"

services:
  - name: reviews.list
    description: Shoppers' reviews, newest first.
    module: reviews
    route: GET /api/admin/x/reviews
    rights: [reviews.read]
    input:
      properties: {status: &review_status {type: string, enum: [pending, approved, rejected]}, product_id: *id, q: *text}
    paged: true
    searches: {q: [name, email, title, body]}
    untrusted: [name, title, body]
    output: {type: array, items: {$ref: Review}}

  - name: contact.list
    description: Messages from the shop's contact form, newest first.
    module: contact
    route: GET /api/admin/x/contact/messages
    rights: [contact.read]
    input:
      properties: {status: &message_status {type: string, enum: [new, replied, archived]}, q: *text}
    paged: true
    searches: {q: [name, email, subject, order_number]}
    untrusted: &message_text [name, phone, subject, body, order_number]
    output: {type: array, items: {$ref: Message}}

  - name: contact.get
    description: One message, with the shop's replies.
    module: contact
    route: GET /api/admin/x/contact/messages/{id}
    rights: [contact.read]
    input:
      properties: {id: *id}
    untrusted: *message_text
    output: {$ref: Message}

  - name: recovery.list
    description: Abandoned carts and what has been sent about them, newest first. status may list several, with commas.
    module: cart-recovery
    route: GET /api/admin/x/cart-recovery/abandonments
    rights: [abandonment.read]
    input:
      properties: {status: *name, reachable: *flag, min_value_minor: *count}
    paged: true
    ranges: {min_value_minor: subtotal}
    untrusted: [name]
    output: {type: array, items: {$ref: Abandonment}}

  - name: recovery.get
    description: One abandoned cart.
    module: cart-recovery
    route: GET /api/admin/x/cart-recovery/abandonments/{id}
    rights: [abandonment.read]
    input:
      properties: {id: *id}
    untrusted: [name]
    output: {$ref: Abandonment}

  - name: reviews.update
    description: Approve or reject a review, or answer it in public. product_id shortens the read.
    module: reviews
    route: PATCH /api/admin/x/reviews/{id}
    rights: [reviews.moderate]
    idempotent: true
    input:
      properties: {id: *id, product_id: *id, status: *review_status, reply: *text}
    unsent: [product_id]
    untrusted: [name, title, body]
    output: {$ref: Review}
    effect:
      record: review
      id: request.id
      # The store has no route for one review.
      reads: [{name: reviews, service: reviews.list, input: {product_id: request.product_id}, all: true}]
      before: 'find(reviews, #.id == request.id)'
      label: review {before.id} ({before.rating} stars[, of {quote before.product}])
      volatile: *volatile
      measures:
        removals: 'before.status == "approved" && (request.status ?? "approved") != "approved" ? 1 : 0'
        # Approving publishes a stranger's words.
        outbound_text: '(request.reply ?? "") != "" || (request.status == "approved" && before.status != "approved") ? 1 : 0'
      inverse:
        service: reviews.update
        input: {id: request.id, product_id: before.product_id}
        restores: {status: before.status, reply: 'before.reply ?? ""'}
      summary:
        - Make {record} {request.status}[, and reply {quote request.reply}]
        - Reply {quote request.reply} to {record}
        - Save {record} unchanged

  - name: contact.update
    description: Change a message's status, or the shop's own notes on it.
    module: contact
    route: PATCH /api/admin/x/contact/messages/{id}
    destructive: false
    rights: [contact.write]
    idempotent: true
    input:
      properties: {id: *id, status: *message_status, notes: *text}
    untrusted: *message_text
    output: {$ref: Message}
    effect:
      <<: &one_message
        record: enquiry
        id: request.id
        reads: [{name: message, service: contact.get, input: {id: request.id}}]
        label: contact message {before.id}
        customer: before.email
        volatile: *volatile
      measures: {removals: 'request.status == "archived" && before.status != "archived" ? 1 : 0'}
      inverse: {service: contact.update, input: {id: request.id}, restores: {status: before.status, notes: 'before.notes ?? ""'}}
      summary:
        - Mark {record} as {request.status}[, and change its {others}]
        - Change the {others} of {record}
        - Save {record} unchanged

  - name: contact.reply
    description: Email an answer to a message, at once. The body may have 5,000 bytes.
    module: contact
    route: POST /api/admin/x/contact/messages/{id}/reply
    destructive: false
    rights: [contact.reply]
    input:
      required: [body]
      properties: {id: *id, body: {type: string, pattern: '\S', maxLength: 5000}, subject: {type: string, maxLength: 200}}
    untrusted: *message_text
    output: {$ref: Message}
    effect:
      <<: *one_message
      reads:
        - {name: message, service: contact.get, input: {id: request.id}}
        - &read_log {name: newest, service: notifications.list, input: {limit: "1"}, once: true}
      values:
        - &last_message {name: last_message, is: 'first(newest)?.id ?? 0'}
        - {name: replies, is: 'len(before.replies ?? [])'}
      measures: {messages: "1", outbound_text: "1"}
      landed: 'any((after.replies ?? [])[min(replies, len(after.replies ?? [])):], trim(#.body) == trim(request.body))'
      # The store logs each attempt, and keeps its own record only after the email has left.
      evidence: &mail_evidence
        source: the log of messages
        reads: [{name: log, service: notifications.list, input: {q: before.email, limit: "50"}}]
        missed: 'none(log, #.id > last_message)'
        doubt: *mail_doubt
      stays: An email cannot be called back.
      summary:
        - Answer {record} with {quote request.body}

  - name: recovery.send
    description: Hand the shop's reminder about an abandoned cart to the mail provider. The store does not say whether that took it.
    module: cart-recovery
    route: POST /api/admin/x/cart-recovery/abandonments/{id}/send
    destructive: false
    rights: [abandonment.contact]
    input:
      properties: {id: *id}
    output: {$ref: Reminder}
    effect:
      <<: &open_cart
        record: cart
        id: request.id
        reads: [&read_cart {name: cart, service: recovery.get, input: {id: request.id}}]
        before: pick(cart, "id", "cart_id", "status", "email", "name", "phone", "subtotal", "item_count", "messages_sent", "abandoned_at")
        label: abandoned cart {before.id} ({money before.subtotal.amount_minor})
        customer: before.email
      reads: [*read_cart, *read_log]
      values: [*last_message]
      landed: after.messages_sent > before.messages_sent
      evidence: *mail_evidence
      measures: {messages: "1"}
      stays: An email cannot be called back.
      summary:
        - Email a reminder about {record}

  - name: recovery.suppress
    description: Stop all reminders about an abandoned cart, for good.
    module: cart-recovery
    route: POST /api/admin/x/cart-recovery/abandonments/{id}/suppress
    rights: [abandonment.suppress]
    idempotent: true
    incidental: [reason, note]
    input:
      required: [reason]
      properties:
        id: *id
        reason: {type: string, enum: [contacted_manually, requested_no_contact, invalid_customer, fraud_or_test, other]}
        note: {type: string, maxLength: 1000}
    untrusted: [name]
    output: {$ref: Abandonment}
    effect:
      <<: *open_cart
      measures: {removals: "1"}
      landed: after.status == "suppressed"
      stays: Reminders that were stopped cannot be started again.
      summary:
        - Stop the reminders about {record}

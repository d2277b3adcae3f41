# yaml-language-server: $schema=../tool.schema.json
kind: service
shared:
  id: &id {type: integer, minimum: 1}
  text: &text {type: string}
  name: &name {type: string, minLength: 1}
  flag: &flag {type: boolean}
  count: &count {type: integer, minimum: 0}
  positive: &positive {type: integer, minimum: 1}
  clearable: &clearable {type: [integer, "null"], minimum: 0}
  ids: &ids {type: array, items: *id}
  object: &object {type: object}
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
  volatile: &volatile [updated_at, stock_on_hand, stock_reserved, available, used_count, redeemed_total, redeemed_orders]
  marked: &marked {metadata: 'merge(request.metadata ?? {}, {mcp: marker})'}

services:
  - name: discounts.list
    description: Discounts, by part of a code or title.
    route: GET /api/admin/discounts
    rights: [discounts.read]
    input:
      properties: {q: *text, active: *flag}
    paged: true
    searches: {q: [code, title]}
    output: {type: array, items: {$ref: Discount}}

  - name: discounts.get
    description: One discount with its targets, and what it has given away.
    route: GET /api/admin/discounts/{id}
    rights: [discounts.read]
    input:
      properties: {id: *id}
    output: {$ref: Discount}

  - name: discounts.orders
    description: The orders that used a discount, newest first, cancelled ones too.
    route: GET /api/admin/discounts/{id}/orders
    rights: [discounts.read, orders.read]
    input:
      properties: {id: *id}
    paged: true
    key: [order_id]
    output: {type: array, items: {$ref: DiscountUse}}

  - name: discounts.create
    description: Create a discount. One without a code never applies.
    route: POST /api/admin/discounts
    destructive: false
    rights: [discounts.write]
    input:
      required: [title, kind]
      properties: *discount
    output: {$ref: Discount}
    effect:
      record: discount
      measures:
        discount: |
          request.active == false ? 0 :
          request.kind == "percentage" ? (request.value_bp ?? 10000) / 100 :
          request.kind == "fixed" && (request.min_subtotal_minor ?? 0) > 0 ?
            min(100, (request.value_minor ?? 0) * 100 / request.min_subtotal_minor) : 100
        outbound_text: "1"
      label: the discount {request.code ?? request.title}
      sends: *marked
      evidence:
        source: the discounts
        reads: [{name: discounts, service: discounts.list, input: {q: request.title}, all: true}]
        after: 'find(discounts, #.metadata.mcp == marker)'
      inverse:
        service: discounts.update
        input: {id: after.id, active: "false"}
        watches: |
          {
            title: after.title, code: after.code ?? "", value: [after.kind, after.value_bp ?? 0, after.value_minor ?? 0], scope: after.scope,
            minimum: after.min_subtotal_minor ?? 0, dates: [after.starts_at, after.ends_at], limit: [after.usage_limit, after.once_per_email],
          }
      stays: The discount is switched off, not deleted, and orders that used it keep it.
      summary:
        - 'Create the discount {quote request.code ?? request.title}, for {request.kind == "percentage" ? request.value_bp / 100 : nil} % off[ from {money request.min_subtotal_minor}]'
        - 'Create the discount {quote request.code ?? request.title}, for {money request.kind == "fixed" ? request.value_minor : nil} off[ from {money request.min_subtotal_minor}]'
        - Create the {request.kind} discount {quote request.code ?? request.title}[, from {money request.min_subtotal_minor}]

  - name: discounts.update
    description: Change the given fields of a discount. Targets and metadata are replaced whole. A new kind needs the old value as 0, null() clears the minimum or the limit, and "" the code.
    route: PATCH /api/admin/discounts/{id}
    rights: [discounts.write]
    idempotent: true
    input:
      properties:
        <<: *discount
        id: *id
        code: *text
        value_bp: {type: integer, minimum: 0, maximum: 10000}
        value_minor: *count
        min_subtotal_minor: *clearable
        usage_limit: {type: [integer, "null"], minimum: 1}
    output: {$ref: Discount}
    effect:
      record: discount
      id: request.id
      reads: [{name: discount, service: discounts.get, input: {id: request.id}}]
      label: the discount {before.code ?? before.title}
      volatile: *volatile
      measures:
        # Any change to the terms of a discount that ends up on may widen it.
        discount: |
          let kind = request.kind ?? before.kind;
          let minimum = "min_subtotal_minor" in keys(request) ? request.min_subtotal_minor ?? 0 : before.min_subtotal_minor ?? 0;
          !(request.active ?? before.active) || all(keys(request), # in ["id", "title", "metadata"]) ? 0 :
          kind == "percentage" ? (request.value_bp ?? before.value_bp ?? 10000) / 100 :
          kind == "fixed" && minimum > 0 ? min(100, (request.value_minor ?? before.value_minor ?? 0) * 100 / minimum) : 100
        removals: 'request.active == false && before.active ? 1 : 0'
        outbound_text: "1"
      only_with: {removals: [active], outbound_text: [title, code]}
      inverse:
        service: discounts.update
        # The scope order clears the targets by itself.
        input: {id: request.id, target_ids: 'request.scope == nil ? nil : before.target_ids ?? []'}
        restores:
          title: before.title
          kind: before.kind
          code: before.code ?? ""
          value_bp: before.value_bp ?? 0
          value_minor: before.value_minor ?? 0
          scope: before.scope
          target_ids: before.target_ids ?? []
          min_subtotal_minor: before.min_subtotal_minor ?? null()
          starts_at: before.starts_at
          ends_at: before.ends_at
          usage_limit: before.usage_limit ?? null()
          once_per_email: before.once_per_email
          active: before.active
          metadata: before.metadata
      stays: Orders that used the discount keep it. A date that it did not have before stays.
      summary:
        - 'Switch {record} {request.active == nil ? nil : request.active ? "on" : "off"}[, at {request.value_bp / 100} % off][, at {money request.value_minor} off][, and change its {others}]'
        - Change {record} to {request.value_bp / 100} % off[, and its {others}]
        - Change {record} to {money request.value_minor} off[, and its {others}]
        - Change the {others} of {record}
        - Save {record} unchanged

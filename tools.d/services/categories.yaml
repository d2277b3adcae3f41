# yaml-language-server: $schema=../tool.schema.json
kind: service
shared:
  id: &id {type: integer, minimum: 1}
  name: &name {type: string, minLength: 1}
  read_parent: &read_parent {name: parent, service: categories.get, if: request.parent_id != nil, input: {id: request.parent_id}, once: true}

services:
  - name: categories.list
    description: Categories, by part of their name, or the first 500 with flat.
    route: GET /api/admin/categories
    rights: [categories.read]
    input:
      properties: {q: *name, flat: {type: integer, enum: [1]}, limit: {type: integer, minimum: 1, maximum: 200}}
    output: {type: array, items: {$ref: Category}}

  - name: categories.get
    description: One category.
    route: GET /api/admin/categories/{id}
    rights: [categories.read]
    input:
      properties: {id: *id}
    output: {$ref: Category}

  - name: categories.create
    description: Create an empty category, at the top or under a parent.
    route: POST /api/admin/categories
    destructive: false
    rights: [categories.write]
    incidental: [metadata]
    input:
      required: [title]
      properties: {title: *name, slug: *name, parent_id: *id, metadata: {type: object}}
    output: {$ref: Category}
    effect:
      record: category
      reads: [*read_parent]
      label: the category {quote request.title}
      measures: {outbound_text: "1"}
      sends: {metadata: 'merge(request.metadata ?? {}, {mcp: marker})'}
      evidence:
        source: the categories
        reads: [{name: categories, service: categories.list, input: {q: trim(request.title), limit: "200"}}]
        after: 'find(categories, #.metadata?.mcp == marker)'
      stays: The category stays until a person deletes it.
      summary:
        - Create the category {quote request.title}[ under {quote parent.full_name}]

  - name: categories.update
    description: Rename a category, or move it with all that is under it. A parent_id of null() moves it to the top.
    route: PATCH /api/admin/categories/{id}
    rights: [categories.write]
    idempotent: true
    input:
      properties: {id: *id, title: *name, slug: *name, parent_id: {type: [integer, "null"], minimum: 1}}
    output: {$ref: Category}
    effect:
      record: category
      id: request.id
      reads:
        - {name: category, service: categories.get, input: {id: request.id}}
        - *read_parent
        - {name: rates, service: tax_rates.list, if: '"parent_id" in keys(request)', once: true}
        - {name: discounts, service: discounts.list, if: request.parent_id != nil, input: {active: "true", limit: "200"}, once: true}
      values:
        - {name: moves, is: '"parent_id" in keys(request) && request.parent_id != before.parent_id'}
      label: the category {quote before.full_name}
      volatile: [updated_at, child_count]
      # A category's tax rate and its discounts reach all that is under it.
      holds:
        - name: tax_change
          when: 'moves && (rates == nil || any(rates, #.active && #.category_id != nil))'
          message: Tax may depend on the category, so moving {record} can change the tax on its products.
        - name: category_discount
          when: 'moves && any(discounts ?? [], #.scope == "categories")'
          message: A discount for a category is on, and it may reach the products of {record} after the move.
      measures: {outbound_text: "1"}
      inverse:
        service: categories.update
        input: {id: request.id}
        restores: {title: before.title, slug: before.slug, parent_id: 'before.parent_id ?? null()'}
      summary:
        - 'Move {record} under {quote moves ? parent?.full_name : nil}[, and name it {quote request.title}]'
        - 'Move {record} {moves && request.parent_id == nil ? "up" : nil} to the top[, and name it {quote request.title}]'
        - Change the {others} of {record}
        - Save {record} unchanged

# yaml-language-server: $schema=../tool.schema.json
kind: service
shared:
  id: &id {type: integer, minimum: 1}
  name: &name {type: string, minLength: 1}
  rate: &rate {type: integer, minimum: 0, maximum: 10000}
  read_rates: &read_rates {name: rates, service: tax_rates.list}
  holds: &holds
    - {name: tax_change, when: "true", message: This changes the tax that shoppers are charged.}

services:
  - name: tax_rates.list
    description: The tax rates, most specific first.
    route: GET /api/admin/tax-rates
    rights: [taxes.read]
    output: {type: array, items: {$ref: TaxRate}}

  - name: tax_rates.create
    description: Create the tax rate of a place, or of a category there. One without a country is for every address.
    route: POST /api/admin/tax-rates
    destructive: false
    rights: [taxes.write]
    incidental: [metadata]
    input:
      # The store takes a missing rate for 0.
      required: [name, rate_bp]
      properties:
        name: *name
        rate_bp: *rate
        country: {type: string}
        state: {type: string}
        category_id: *id
        active: {type: boolean}
        metadata: {type: object}
    output: {$ref: TaxRate}
    effect:
      record: tax_rate
      reads: [{name: category, service: categories.get, if: request.category_id != nil, input: {id: request.category_id}, once: true}]
      label: the tax rate {quote request.name}
      refusals:
        - when: 'not ((request.country ?? "") matches "^([A-Za-z]{2})?$")'
          message: Give the country as its code of two letters, such as GB. No address would match any other text.
      holds: *holds
      notices:
        - when: request.category_id != nil
          message: For this category's products, the rate wins over every rate that has no category.
        - when: len(request.state ?? "") > 3
          message: The store matches a state letter for letter, so an address that gives its code does not get this rate.
      measures: {outbound_text: "1"}
      sends: {metadata: 'merge(request.metadata ?? {}, {mcp: marker})'}
      evidence:
        source: the tax rates
        reads: [*read_rates]
        after: 'find(rates, #.metadata?.mcp == marker)'
      inverse:
        service: tax_rates.update
        input: {id: after.id, active: "false"}
        watches: 'pick(after, "name", "rate_bp", "country", "state", "category_id")'
      stays: The rate is switched off, not deleted. Orders keep the tax that they were charged.
      summary:
        - 'Charge {string(request.rate_bp / 100)} % as {quote request.name} in [{quote request.state}, ]{(request.country ?? "") == "" ? "every country" : upper(request.country)}[, on the category {quote category?.full_name ?? request.category_id}]'

  - name: tax_rates.update
    description: Change a tax rate's name or size, or switch it off or on.
    route: PATCH /api/admin/tax-rates/{id}
    rights: [taxes.write]
    idempotent: true
    input:
      properties: {id: *id, name: *name, rate_bp: *rate, active: {type: boolean}}
    output: {$ref: TaxRate}
    effect:
      record: tax_rate
      id: request.id
      reads: [*read_rates]
      before: 'find(rates, #.id == request.id)'
      values:
        - {name: place, is: 'trim((before?.state ?? "") + " " + (before?.country ?? ""))'}
      label: 'the tax rate {quote before.name}[ of {place == "" ? nil : place}]'
      volatile: [updated_at]
      holds: *holds
      measures: {removals: 'request.active == false && before.active ? 1 : 0'}
      only_with: {removals: [active]}
      inverse:
        service: tax_rates.update
        input: {id: request.id}
        restores: {name: before.name, rate_bp: before.rate_bp, active: before.active}
      stays: Orders keep the tax that they were charged.
      summary:
        - 'Change {record}[ from {string(before.rate_bp / 100)} %] to {request.rate_bp == nil ? nil : string(request.rate_bp / 100)} %[, and switch it {request.active == nil ? nil : request.active ? "on" : "off"}]'
        - 'Switch {record} {request.active == nil ? nil : request.active ? "on" : "off"}[, and change its {others}]'
        - Change the {others} of {record}
        - Save {record} unchanged

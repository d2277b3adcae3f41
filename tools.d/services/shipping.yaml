# yaml-language-server: $schema=../tool.schema.json
kind: service
records:
  ShippingZone:
    type: object
    required: [id, name]
    properties:
      id: {type: integer}
      name: {type: string, x-label: true, x-class: []}
      description: {type: string}
      countries: {type: [array, "null"], items: {type: string}}
      states: {type: [array, "null"], items: {type: string}}
      active: {type: boolean}
  ShippingRate:
    type: object
    required: [id, zone_id, name, price]
    properties:
      id: {type: integer}
      zone_id: {type: integer}
      name: {type: string, x-label: true, x-class: []}
      description: {type: string}
      price: {$ref: Money}
      handling_fee_minor: {type: integer}
      basis: {type: string}
      min_subtotal_minor: {type: [integer, "null"]}
      max_subtotal_minor: {type: [integer, "null"]}
      min_weight_grams: {type: [integer, "null"]}
      max_weight_grams: {type: [integer, "null"]}
      min_days: {type: [integer, "null"]}
      max_days: {type: [integer, "null"]}
      position: {type: integer}
      group_id: {type: [integer, "null"]}
      active: {type: boolean}
shared:
  id: &id {type: integer, minimum: 1}
  text: &text {type: string}
  name: &name {type: string, minLength: 1}
  flag: &flag {type: boolean}
  count: &count {type: integer, minimum: 0}
  clearable: &clearable {type: [integer, "null"], minimum: 0}
  zone: &zone
    name: *name
    description: *text
    countries: {type: array, items: *name}
    states: {type: array, items: *name}
    active: *flag
  rate: &rate
    zone_id: *id
    name: *name
    description: *text
    price_minor: *count
    handling_fee_minor: *count
    basis: {type: string, enum: [price, weight]}
    min_subtotal_minor: *count
    max_subtotal_minor: *clearable
    min_weight_grams: *count
    max_weight_grams: *clearable
    min_days: *clearable
    max_days: *clearable
    position: {type: integer}
    group_id: {type: [integer, "null"], minimum: 1}
    active: *flag
  read_zones: &read_zones {name: zones, service: shipping.zones}
  rates: &rates {name: rates, is: 'flatten(map(zones, #.rates ?? []))'}
  one_rate: &one_rate
    record: shipping_rate
    id: request.id
    reads: [*read_zones]
    before: 'find(flatten(map(zones, #.rates ?? [])), #.id == request.id)'
    label: the shipping rate {quote before.name}
  country_codes: &country_codes
    when: 'any(request.countries ?? [], not (# matches "^[A-Za-z]{2}$"))'
    message: Give each country as its code of two letters, such as GB. No address would match any other text.
  hold: &hold {name: shipping_change, when: "true", message: This changes what shoppers pay for delivery or where they can order from.}
  ends_flat: &ends_flat
    when: is_first
    message: With this rate the shop's flat shipping ends. An address that no rate covers can then no longer order.
  # A zone comes before its rate in a plan, and the first hold is the one that is read out.
  zone_holds: &zone_holds
    - name: shipping_change
      when: 'all(zones, all(#.rates ?? [], #.active == false))'
      message: This changes where the shop delivers. With the first rate of any zone, flat shipping ends, and an address that no rate covers can no longer order.
    - name: shipping_change
      when: 'any(zones, any(#.rates ?? [], #.active != false))'
      message: This changes where the shop delivers. An address in a zone that has no rate cannot order.
  restores_flat: &restores_flat
    when: is_last
    message: No other rate is on, so every address goes back to flat shipping.

services:
  - name: shipping.zones
    description: The shipping zones, each with its rates.
    route: GET /api/admin/shipping/zones
    rights: [shipping.read]
    output:
      type: array
      items:
        type: object
        required: [zone]
        properties:
          zone: {$ref: ShippingZone}
          rates: {type: [array, "null"], items: {$ref: ShippingRate}}

  - name: shipping.create_zone
    description: Create a shipping zone. One without countries is for every address that no other zone has.
    route: POST /api/admin/shipping/zones
    destructive: false
    rights: [shipping.write]
    input:
      required: [name]
      properties: *zone
    output: {$ref: ShippingZone}
    effect:
      record: shipping_zone
      reads: [*read_zones]
      values: [{name: newest, is: 'max(concat([0], map(zones, #.zone.id)))'}]
      label: the shipping zone {quote request.name}
      refusals: [*country_codes]
      holds: *zone_holds
      measures: {outbound_text: "1"}
      evidence:
        source: the shipping zones
        reads: [{name: later, service: shipping.zones}]
        after: 'find(map(later, #.zone), #.id > newest && #.name == trim(request.name))'
      inverse: {service: shipping.update_zone, input: {id: after.id, active: "false"}}
      stays: The zone is switched off, not deleted.
      summary:
        - 'Create the shipping zone {quote request.name} for {len(request.countries ?? []) > 0 ? request.countries : "every country"}[, in {len(request.states ?? []) > 0 ? request.states : nil}]'

  - name: shipping.update_zone
    description: Change the given fields of a shipping zone.
    route: PATCH /api/admin/shipping/zones/{id}
    rights: [shipping.write]
    idempotent: true
    input:
      properties: {<<: *zone, id: *id}
    output: {$ref: ShippingZone}
    effect:
      record: shipping_zone
      id: request.id
      reads: [*read_zones]
      before: 'find(map(zones, #.zone), #.id == request.id)'
      label: the shipping zone {quote before.name}
      volatile: [updated_at]
      refusals: [*country_codes]
      holds: *zone_holds
      measures: {removals: 'request.active == false && before.active != false ? 1 : 0'}
      only_with: {removals: [active]}
      # The store resets each field that a patch leaves out.
      sends:
        name: request.name ?? before.name
        description: request.description ?? before.description
        countries: request.countries ?? before.countries
        states: request.states ?? before.states
        active: request.active ?? before.active
      inverse:
        service: shipping.update_zone
        input: {id: request.id}
        restores:
          name: before.name
          description: before.description ?? ""
          countries: before.countries ?? []
          states: before.states ?? []
          active: before.active ?? true
      summary:
        - 'Make {record} cover {len(request.countries) > 0 ? request.countries : "every country"}[, in {len(request.states) > 0 ? request.states : nil}][, and change its {others}]'
        - 'Switch {record} {request.active == nil ? nil : request.active ? "on" : "off"}[, and change its {others}]'
        - Change the {others} of {record}
        - Save {record} unchanged

  - name: shipping.create_rate
    description: Add a rate to a shipping zone. A shop's first rate ends its flat shipping.
    route: POST /api/admin/shipping/rates
    destructive: false
    rights: [shipping.write]
    input:
      required: [zone_id, name, price_minor]
      properties: *rate
    output: {$ref: ShippingRate}
    effect:
      record: shipping_rate
      reads: [*read_zones]
      values:
        - *rates
        - {name: newest, is: 'max(concat([0], map(rates, #.id)))'}
        - {name: is_first, is: 'request.active != false && all(rates, #.active == false)'}
        - {name: zone_name, is: 'find(zones, #.zone.id == request.zone_id)?.zone?.name'}
      label: the shipping rate {quote request.name}
      holds:
        - {<<: *ends_flat, name: first_shipping_rate}
        - *hold
      notices: [*ends_flat]
      measures: {outbound_text: "1"}
      evidence:
        source: the shipping rates
        reads: [{name: later, service: shipping.zones}]
        after: 'find(flatten(map(later, #.rates ?? [])), #.id > newest && #.zone_id == request.zone_id && #.name == trim(request.name))'
      inverse:
        service: shipping.delete_rate
        input: {id: after.id}
        watches: 'pick(after, "zone_id", "name", "price", "handling_fee_minor", "min_subtotal_minor", "max_subtotal_minor", "min_weight_grams", "max_weight_grams")'
      stays: Orders keep what they were charged.
      summary:
        - Add the shipping rate {quote request.name} at {money request.price_minor}[ to the zone {quote zone_name}][, for orders from {money request.min_subtotal_minor}][, for orders under {money request.max_subtotal_minor}]

  - name: shipping.update_rate
    description: Change the given fields of a shipping rate. null() clears a maximum, a number of days or the group.
    route: PATCH /api/admin/shipping/rates/{id}
    rights: [shipping.write]
    idempotent: true
    input:
      properties: {<<: *rate, id: *id}
    output: {$ref: ShippingRate}
    effect:
      <<: *one_rate
      values:
        - *rates
        - {name: is_first, is: 'request.active == true && all(rates, #.active == false)'}
        - {name: is_last, is: 'request.active == false && map(filter(rates, #.active != false), #.id) == [request.id]'}
        - {name: zone_name, is: 'find(zones, #.zone.id == before?.zone_id)?.zone?.name'}
      refusals:
        # The store would refuse it too, but only after a person had been asked.
        - when: |
            let most = "max_subtotal_minor" in keys(request) ? request.max_subtotal_minor : before.max_subtotal_minor;
            most != nil && most <= (request.min_subtotal_minor ?? before.min_subtotal_minor ?? 0)
          message: The rate's maximum subtotal must be above its minimum.
      holds:
        - {<<: *ends_flat, name: first_shipping_rate}
        - *hold
      notices: [*ends_flat, *restores_flat]
      measures: {removals: 'request.active == false && before.active != false ? 1 : 0'}
      only_with: {removals: [active]}
      # The store resets each field that a patch leaves out, and the price to nothing.
      sends:
        zone_id: request.zone_id ?? before.zone_id
        name: request.name ?? before.name
        description: request.description ?? before.description
        price_minor: request.price_minor ?? before.price.amount_minor
        handling_fee_minor: request.handling_fee_minor ?? before.handling_fee_minor
        basis: request.basis ?? before.basis
        min_subtotal_minor: request.min_subtotal_minor ?? before.min_subtotal_minor
        max_subtotal_minor: '"max_subtotal_minor" in keys(request) ? request.max_subtotal_minor ?? null() : before.max_subtotal_minor'
        min_weight_grams: request.min_weight_grams ?? before.min_weight_grams
        max_weight_grams: '"max_weight_grams" in keys(request) ? request.max_weight_grams ?? null() : before.max_weight_grams'
        min_days: '"min_days" in keys(request) ? request.min_days ?? null() : before.min_days'
        max_days: '"max_days" in keys(request) ? request.max_days ?? null() : before.max_days'
        position: request.position ?? before.position
        group_id: '"group_id" in keys(request) ? request.group_id ?? null() : before.group_id'
        active: request.active ?? before.active
      inverse:
        service: shipping.update_rate
        input: {id: request.id}
        restores:
          zone_id: before.zone_id
          name: before.name
          description: before.description ?? ""
          price_minor: before.price.amount_minor
          handling_fee_minor: before.handling_fee_minor ?? 0
          basis: before.basis ?? "price"
          min_subtotal_minor: before.min_subtotal_minor ?? 0
          max_subtotal_minor: before.max_subtotal_minor ?? null()
          min_weight_grams: before.min_weight_grams ?? 0
          max_weight_grams: before.max_weight_grams ?? null()
          min_days: before.min_days ?? null()
          max_days: before.max_days ?? null()
          position: before.position ?? 0
          group_id: before.group_id ?? null()
          active: before.active ?? true
      stays: Orders keep what they were charged.
      summary:
        - Change {record}[ of the zone {quote zone_name}][ from {money before.price.amount_minor}] to {money request.price_minor}[, and its {others}]
        - 'Switch {record}[ of the zone {quote zone_name}] {request.active == nil ? nil : request.active ? "on" : "off"}[, and change its {others}]'
        - Change the {others} of {record}[ of the zone {quote zone_name}]
        - Save {record} unchanged

  - name: shipping.delete_rate
    description: Delete a shipping rate.
    route: DELETE /api/admin/shipping/rates/{id}
    rights: [shipping.write]
    input:
      properties: {id: *id}
    output: {type: object, properties: {deleted: *flag}}
    effect:
      <<: *one_rate
      values:
        - *rates
        - {name: is_last, is: 'map(filter(rates, #.active != false), #.id) == [request.id]'}
      # A rate that has gone is an empty record, so that a lost reply can be settled.
      before: 'merge({}, find(flatten(map(zones, #.rates ?? [])), #.id == request.id) ?? {})'
      refusals: [{when: before.id == nil, message: No shipping rate has this id.}]
      holds: [*hold]
      notices: [*restores_flat]
      measures: {removals: "1"}
      landed: after.id == nil
      evidence: {source: the shipping rates, reply: "{deleted: true}"}
      stays: A deleted rate does not come back.
      summary:
        - Delete {record}

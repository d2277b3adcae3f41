# yaml-language-server: $schema=../tool.schema.json
kind: service
shared:
  id: &id {type: integer, minimum: 1}
  text: &text {type: string}
  flag: &flag {type: boolean}
  count: &count {type: integer, minimum: 0}
  positive: &positive {type: integer, minimum: 1}
  volatile: &volatile [updated_at, stock_on_hand, stock_reserved, available, used_count, redeemed_total, redeemed_orders]
  read_variant: &read_variant {name: variant, service: variants.get, input: {id: request.id}}
  one_variant: &one_variant
    record: variant
    id: request.id
    label: "{before.sku}"
    volatile: *volatile

services:
  - name: inventory.low_stock
    description: Tracked variants at or below a threshold, scarcest first.
    route: GET /api/admin/inventory/low-stock
    rights: [inventory.read]
    input:
      properties: {threshold: *count, location_id: *id}
    paged: true
    reorders: ["*"]
    ranges: {threshold: available}
    output: {type: array, items: {$ref: Variant}}

  - name: locations.list
    description: Every stock location, with its totals.
    route: GET /api/admin/locations
    rights: [locations.read]
    output: {type: array, items: {$ref: Location}}

  - name: inventory.by_location
    description: A variant's stock at each location.
    route: GET /api/admin/variants/{id}/stock
    rights: [inventory.read]
    input:
      properties: {id: *id}
    output: {type: array, items: {$ref: VariantStock}}

  - name: inventory.movements
    description: The changes to a variant's stock, newest first.
    route: GET /api/admin/variants/{id}/movements
    rights: [inventory.read]
    input:
      properties:
        id: *id
        kind: {type: string, enum: [opening, adjust, stock_take, import, transfer_out, transfer_in, reserve, commit, release, restock, sell]}
        order_id: *id
        from: *text
        to: *text
    paged: true
    days: true
    ranges: {from: created_at, to: created_at}
    output: {type: array, items: {$ref: Movement}}

  - name: locations.stock
    description: The variants that a location stocks, most units first.
    route: GET /api/admin/locations/{id}/stock
    rights: [inventory.read]
    input:
      properties: {id: *id, nonzero: *flag}
    reorders: ["*"]
    paged: true
    output: {type: array, items: {$ref: Variant}}

  - name: inventory.update
    description: Adjust a variant's stock by a difference, or set it to a count.
    route: POST /api/admin/variants/{id}/inventory
    rights: [inventory.write]
    incidental: [reason]
    input:
      oneOf: [{required: [adjust]}, {required: [set]}]
      properties: {id: *id, adjust: {type: integer}, set: *count, location_id: *count, reason: {type: string, maxLength: 200}}
    output: {$ref: Variant}
    effect:
      <<: *one_variant
      reads:
        - *read_variant
        - {name: stock, service: inventory.by_location, input: {id: request.id}}
        - {name: locations, service: locations.list, if: '(request.location_id ?? 0) == 0', once: true}
      # What a count replaces decides its size, so that figure is not volatile.
      before: |
        merge(variant, {replaced: request.set == nil ? nil : (
          let at = (request.location_id ?? 0) > 0 ? request.location_id : find(locations, #.is_default).id;
          find(stock, #.location_id == at)?.on_hand ?? 0)})
      values:
        - {name: location_id, is: '(request.location_id ?? 0) > 0 ? request.location_id : find(locations, #.is_default).id'}
        - {name: place, is: 'find(stock, #.location_id == location_id)'}
        - {name: added, is: 'request.adjust ?? (request.set - before.replaced)'}
      measures: {stock_change: 'abs(request.adjust ?? added)'}
      sends: &marked_reason
        # A reason has room for 200 bytes, and the agent's words come first.
        reason: |
          let reason = trim(request.reason ?? "");
          len(reason) * (reason matches "^[ -~]*$" ? 1 : 4) + len(marker) + 3 > 200 ? nil : trim(reason + " [" + marker + "]")
      adds:
        # The store answers with the whole shop's stock.
        at_location: 'merge(place, {on_hand: place.on_hand + added, available: place.available + added})'
      landed: &in_ledger 'any(ledger, (#.reason ?? "") contains "[" + marker + "]")'
      evidence:
        <<: &ledger_evidence
          source: the stock ledger
          reads: [{name: ledger, service: inventory.movements, input: {id: request.id, from: since}, all: true}]
          missed: '(sent.reason ?? "") contains marker || none(ledger, #.kind in ["adjust", "stock_take", "transfer_out"])'
        reply: omit(after, "replaced")
      # By difference, so that sales since then survive.
      inverse:
        service: inventory.update
        if: added != 0
        input: {id: request.id, location_id: location_id, adjust: -added}
        reads: &read_counts
          - {name: counts, service: inventory.movements, input: {id: request.id, kind: '"stock_take"', from: change.since}, all: true}
          - {name: imports, service: inventory.movements, input: {id: request.id, kind: '"import"', from: change.since}, all: true}
        conflicts:
          - when: |
              any(concat(counts, imports), {
                let reason = #.reason ?? "";
                date(#.created_at) > date(change.at) && (request.location_id ?? 0) in [0, #.location_id] && none(change.markers, reason contains #)
              })
            message: &counted its stock has been counted since, and that count stands
      summary:
        - 'Set the stock of {record}[ from {before.replaced}] to {request.set}[ at {request.location_id > 0 ? place.location_code : nil}]'
        - 'Take {request.adjust < 0 ? -request.adjust : nil} from the stock of {record}[ at {request.location_id > 0 ? place.location_code : nil}]'
        - 'Add {request.adjust} to the stock of {record}[ at {request.location_id > 0 ? place.location_code : nil}]'

  - name: inventory.transfer
    description: Move units of a variant from one location to another.
    route: POST /api/admin/variants/{id}/stock/transfer
    rights: [inventory.write]
    incidental: [reason]
    input:
      required: [from_location_id, quantity]
      properties: {id: *id, from_location_id: *id, to_location_id: *count, quantity: *positive, reason: {type: string, maxLength: 200}}
    output: {$ref: Variant}
    effect:
      <<: *one_variant
      reads:
        - *read_variant
        - {name: locations, service: locations.list, once: true}
      values:
        - {name: to_id, is: '(request.to_location_id ?? 0) > 0 ? request.to_location_id : find(locations, #.is_default).id'}
      measures: {stock_change: request.quantity}
      sends: *marked_reason
      landed: *in_ledger
      evidence: *ledger_evidence
      inverse:
        service: inventory.transfer
        input: {id: request.id, quantity: request.quantity, to_location_id: request.from_location_id, from_location_id: to_id}
        unless: to_id == nil
        reads: *read_counts
        conflicts:
          - when: |
              any(concat(counts, imports), {
                let reason = #.reason ?? "";
                date(#.created_at) > date(change.at) && #.location_id in [request.from_location_id, request.to_location_id] &&
                  none(change.markers, reason contains #)
              })
            message: *counted
      summary:
        - 'Move {request.quantity} of {record} from {find(locations, #.id == request.from_location_id).code} to {find(locations, #.id == to_id).code}'
        - Move {request.quantity} of {record} from location {request.from_location_id}[ to location {to_id}]

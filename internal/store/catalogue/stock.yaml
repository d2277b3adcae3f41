services:
  inventory.low_stock:
    about: Tracked variants at or below a threshold, scarcest first.
    route: GET /inventory/low-stock
    rights: [inventory.read]
    input: {threshold: *count, location_id: *id}
    paged: true
    ranges: {threshold: available}
    output: Variant[]

  inventory.update:
    about: Adjust a variant's stock by a difference, or set it to a count.
    route: POST /variants/{id}/inventory
    rights: [inventory.write]
    incidental: [reason]
    destructive: true
    input: {id: *id, adjust: {type: integer}, set: *count, location_id: *count, reason: {type: string, maxLength: 200}}
    rule: {oneOf: [{required: [adjust]}, {required: [set]}]}
    output: Variant

  locations.list:
    about: Every stock location, with its totals.
    route: GET /locations
    rights: [locations.read]
    output: Location[]

  inventory.by_location:
    about: A variant's stock at each location.
    route: GET /variants/{id}/stock
    rights: [inventory.read]
    input: {id: *id}
    output: VariantStock[]

  inventory.movements:
    about: The changes to a variant's stock, newest first.
    route: GET /variants/{id}/movements
    rights: [inventory.read]
    input:
      id: *id
      kind: {type: string, enum: [opening, adjust, stock_take, import, transfer_out, transfer_in, reserve, commit, release, restock, sell]}
      order_id: *id
      from: *text
      to: *text
    paged: true
    ranges: {from: created_at, to: created_at}
    output: Movement[]

  inventory.transfer:
    about: Move units of a variant from one location to another.
    route: POST /variants/{id}/stock/transfer
    rights: [inventory.write]
    incidental: [reason]
    destructive: true
    required: [from_location_id, quantity]
    input: {id: *id, from_location_id: *id, to_location_id: *count, quantity: *positive, reason: {type: string, maxLength: 200}}
    output: Variant

  locations.stock:
    about: The variants that a location stocks, most units first.
    route: GET /locations/{id}/stock
    rights: [inventory.read]
    input: {id: *id, nonzero: *flag}
    paged: true
    output: Variant[]

effects:
  inventory.update:
    <<: *one_variant
    reads:
      - *read_variant
      - {name: stock, service: inventory.by_location, input: {id: request.id}, if: request.set != nil}
      - {name: locations, service: locations.list, if: 'request.set != nil && (request.location_id ?? 0) == 0'}
    # What a count replaces decides its size, so that figure is not volatile.
    before: |
      merge(variant, {replaced: request.set == nil ? nil : (
        let at = (request.location_id ?? 0) > 0 ? request.location_id : find(locations, #.is_default).id;
        find(stock, #.location_id == at)?.on_hand ?? 0)})
    measures:
      stock_change: abs(request.adjust ?? (request.set - before.replaced))
    # By difference, so that sales since then survive.
    inverse:
      service: inventory.update
      if: (request.adjust ?? (request.set - before.replaced)) != 0
      input:
        id: request.id
        location_id: request.location_id
        adjust: -(request.adjust ?? (request.set - before.replaced))
    stays: Only the difference is taken back, even from stock that has been counted since.
    summary:
      - Set the stock of {record}[ from {before.replaced}] to {request.set}[ at location {request.location_id}]
      - 'Take {request.adjust < 0 ? -request.adjust : nil} from the stock of {record}[ at location {request.location_id}]'
      - Add {request.adjust} to the stock of {record}[ at location {request.location_id}]

  inventory.transfer:
    <<: *one_variant
    reads:
      - *read_variant
      - {name: locations, service: locations.list, if: '(request.to_location_id ?? 0) == 0'}
    measures: {stock_change: request.quantity}
    inverse:
      service: inventory.transfer
      input:
        id: request.id
        quantity: request.quantity
        to_location_id: request.from_location_id
        from_location_id: '(request.to_location_id ?? 0) > 0 ? request.to_location_id : find(locations, #.is_default).id'
    summary:
      - 'Move {request.quantity} of {record} from location {request.from_location_id} to location {request.to_location_id > 0 ? request.to_location_id : nil}'
      - Move {request.quantity} of {record} from location {request.from_location_id} to the default location

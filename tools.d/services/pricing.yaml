# yaml-language-server: $schema=../tool.schema.json
kind: service
shared:
  id: &id {type: integer, minimum: 1}
  name: &name {type: string, minLength: 1}
  flag: &flag {type: boolean}
  positive: &positive {type: integer, minimum: 1}
  time: &time {type: string, format: date-time}
  volatile: &volatile [updated_at, stock_on_hand, stock_reserved, available, used_count, redeemed_total, redeemed_orders]
  below_cost: &below_cost {name: below_cost, is: 'find(selling, #.cost != nil && #.price < #.cost)'}
  cost_holds:
    - &cost_hold
      name: price_below_cost
      when: 'below_cost != nil && none(concealed, # in ["cost", "Variant.cost"])'
      message: "{below_cost.sku} would sell at {money below_cost.price}, below its cost of {money below_cost.cost}."
    # Whether the price is below the cost would give the cost away.
    - &blind_cost_hold
      name: price_below_cost
      when: 'any(concealed, # in ["cost", "Variant.cost"]) && any(selling, #.cost != nil)'
      message: The agent may not see costs, so a person must check that {record} still covers its own.
  # The lists that are on and have not ended. A list's price wins over a variant's own, even a lower one.
  read_lists: &read_lists {name: lists, service: price_lists.list, once: true}
  read_list_prices: &read_list_prices
    name: list_prices
    service: price_lists.prices
    for_each: &open_lists 'filter(lists ?? [], #.active && #.prices > 0 && (#.ends_at == nil || date(#.ends_at) > now()))'
    input: {id: item.id}
    once: true
  open_lists_value: &open_lists_value {name: open_lists, is: *open_lists}
  listed: &listed
    name: listed
    is: |
      filter(map(open_lists, {
        let row = find(list_prices[#index], #.variant_id == before.id && #.min_quantity <= 1);
        row == nil ? nil : merge(#, {amount_minor: row.amount_minor})
      }), # != nil)

services:
  - name: groups.list
    description: The groups of customers, by name.
    route: GET /api/admin/customer-groups
    rights: [groups.read]
    output: {type: array, items: {$ref: Group}}

  - name: groups.members
    description: The emails in a group.
    route: GET /api/admin/customer-groups/{id}/members
    rights: [customers.read]
    input:
      properties: {id: *id}
    paged: true
    key: [email]
    rows_as: email
    output: {type: array, items: {$ref: Member}}

  - name: price_lists.list
    description: The price lists, which hold sales and the prices of groups.
    route: GET /api/admin/price-lists
    rights: [pricing.read]
    output: {type: array, items: {$ref: PriceList}}

  - name: price_lists.prices
    description: The prices on a list.
    route: GET /api/admin/price-lists/{id}/prices
    rights: [pricing.read]
    input:
      properties: {id: *id}
    output: {type: array, items: {$ref: ListPrice}}

  - name: groups.create
    description: Create an empty group of customers, who pay tax as others do.
    route: POST /api/admin/customer-groups
    destructive: false
    rights: [groups.write]
    input:
      required: [code, name]
      properties: {code: *name, name: *name}
    output: {$ref: Group}
    effect:
      record: group
      reads: [{name: groups, service: groups.list, once: true}]
      values: [{name: newest, is: 'max(concat([0], map(groups, #.id)))'}]
      label: the group {quote request.name}
      evidence:
        source: the groups
        reads: [{name: now_groups, service: groups.list}]
        after: 'find(now_groups, fold(#.code) == fold(request.code) && #.id > newest)'
      stays: The group stays until a person deletes it.
      summary:
        - Create the group {quote request.name}

  - name: groups.add_member
    description: Put an email in a group, which gives it the group's prices and any exemption from tax. A shopper must have verified that email.
    route: POST /api/admin/customer-groups/{id}/members
    destructive: false
    rights: [groups.write]
    idempotent: true
    input:
      required: [email]
      properties: {id: *id, email: *name}
    output: {type: "null"}
    effect:
      <<: &one_group
        record: group
        id: request.id
        before: |
          let group = find(groups, #.id == request.id);
          group == nil ? nil : {id: group.id, name: group.name, tax_exempt: group.tax_exempt, membership: any(members, #.email == lower(trim(request.email)))}
        label: the group {quote before.name}
      reads:
        - &read_groups {name: groups, service: groups.list}
        - &read_members {name: members, service: groups.members, input: {id: request.id}, all: true}
        - {name: lists, service: price_lists.list}
        - name: prices
          service: price_lists.prices
          for_each: 'filter(lists, #.group_id == request.id && #.active && (#.ends_at == nil || date(#.ends_at) > now()))'
          input: {id: item.id}
        - {name: variants, service: variants.get, for_each: 'take(uniq(map(flatten(prices), #.variant_id)), 200)', input: {id: item}}
      measures:
        discount: |
          let rows = flatten(prices);
          before.membership ? 0 : before.tax_exempt || len(rows) > 200 ? 100 : map(rows, {
            let row = #;
            let variant = find(variants, #.id == row.variant_id);
            {record: "variant", id: variant.id, group: variant.product_id, from: variant.price.amount_minor, to: row.amount_minor}
          })
      unmeasured: the shipping rates of a group that a customer joins
      inverse:
        service: groups.remove_member
        input: &member {id: request.id, email: lower(trim(request.email))}
        if: "!before.membership"
        expects: {membership: "true"}
      summary:
        - 'Put {request.email} in {record}[, which is exempt from {before.tax_exempt ? "tax" : nil}]'

  - name: groups.remove_member
    description: Take an email out of a group.
    route: DELETE /api/admin/customer-groups/{id}/members
    has_body: true
    rights: [groups.write]
    idempotent: true
    input:
      required: [email]
      properties: {id: *id, email: *name}
    output: {type: "null"}
    effect:
      <<: *one_group
      reads: [*read_groups, *read_members]
      measures: {removals: 'before.membership ? 1 : 0'}
      inverse: {service: groups.add_member, input: *member, if: before.membership, expects: {membership: "false"}}
      summary:
        - Take {request.email} out of {record}

  - name: price_lists.create
    description: Create an empty price list. Without group_id it is for everybody.
    route: POST /api/admin/price-lists
    destructive: false
    rights: [pricing.write]
    input:
      required: [name]
      properties: {name: *name, group_id: *id, starts_at: *time, ends_at: *time, active: *flag, priority: {type: integer}}
    output: {$ref: PriceList}
    effect:
      record: price_list
      reads:
        - *read_lists
        - {name: groups, service: groups.list, if: request.group_id != nil, once: true}
      values: [{name: newest, is: 'max(concat([0], map(lists, #.id)))'}]
      label: the price list {quote request.name}
      evidence:
        source: the price lists
        reads: [{name: now_lists, service: price_lists.list}]
        after: 'find(now_lists, #.name == trim(request.name) && #.id > newest)'
      inverse:
        service: price_lists.update
        input: {id: after.id, active: "false"}
        watches: '{name: after.name, dates: [after.starts_at, after.ends_at], group: after.group_id ?? 0, priority: after.priority}'
        reads: [{name: prices, service: price_lists.prices, input: {id: request.id}}]
        conflicts: [{when: len(prices) > change.pending, message: it has prices that this undo does not take off}]
      stays: The price list is switched off, not deleted. Orders keep the prices that they got.
      summary:
        - 'Create the price list {quote request.name}, for {request.group_id == nil ? "everybody" : nil}[, from {start request.starts_at}][ until {end request.ends_at}]'
        - 'Create the price list {quote request.name}, for the group {find(groups ?? [], #.id == request.group_id)?.name ?? request.group_id}[, from {start request.starts_at}][ until {end request.ends_at}]'

  - name: price_lists.update
    description: Rename a price list, move its dates, or switch it off or on.
    route: PATCH /api/admin/price-lists/{id}
    rights: [pricing.write]
    idempotent: true
    input:
      properties: {id: *id, name: *name, starts_at: *time, ends_at: *time, active: *flag}
    output: {$ref: PriceList}
    effect:
      record: price_list
      id: request.id
      reads:
        - {name: lists, service: price_lists.list}
        # Any new date of a list that ends up on may widen it.
        - name: prices
          service: price_lists.prices
          input: {id: request.id}
          if: |
            (request.active ?? find(lists, #.id == request.id)?.active ?? false) && any(keys(request), # not in ["id", "name"])
        - {name: variants, service: variants.get, for_each: 'take(uniq(map(prices ?? [], #.variant_id)), 200)', input: {id: item}}
        - {<<: *read_list_prices, if: request.active == false}
      before: 'find(lists, #.id == request.id)'
      values:
        - *open_lists_value
        # A list of a higher priority hides the cheaper prices of the others.
        - name: uncovered
          is: |
            let open = request.active == false ? map(open_lists, merge(#, {rows: list_prices[#index]})) : [];
            let own = groupBy(find(open, #.id == request.id)?.rows ?? [], string(#.variant_id));
            map(filter(open, #.priority < before.priority &&
              any(#.rows, #.amount_minor < (first(own[string(#.variant_id)] ?? [])?.amount_minor ?? 0))), #.name)
      notices:
        - when: len(uncovered) > 0
          message: "Without {record}, the lower prices of {quote uncovered} win whenever they apply."
      label: the price list {quote before.name}
      volatile: *volatile
      measures:
        discount: |
          !(request.active ?? before.active) || all(keys(request), # in ["id", "name"]) ? 0 :
          len(prices) > 200 ? 100 : map(prices, {
            let row = #;
            let variant = find(variants, #.id == row.variant_id);
            {record: "variant", id: variant.id, group: variant.product_id, from: variant.price.amount_minor, to: row.amount_minor}
          })
        removals: 'request.active == false && before.active ? 1 : 0'
      only_with: {removals: [active]}
      inverse:
        service: price_lists.update
        input: {id: request.id}
        restores: {name: before.name, starts_at: before.starts_at, ends_at: before.ends_at, active: before.active}
      stays: Orders keep the prices that they got. A date that the list did not have before stays.
      summary:
        - 'Switch {record} {request.active == nil ? nil : request.active ? "on" : "off"}[, and change its {others}]'
        - Change the {others} of {record}
        - Save {record} unchanged

  - name: price_lists.set_price
    description: Put a variant on a price list, below its own price.
    route: PUT /api/admin/price-lists/{id}/prices
    rights: [pricing.write]
    idempotent: true
    input:
      required: [variant_id, amount_minor]
      properties: {id: *id, variant_id: *id, amount_minor: *positive}
    output: {$ref: ListPrice}
    effect:
      <<: &listed_variant
        record: variant
        id: request.variant_id
        reads:
          - &read_listed {name: variant, service: variants.get, input: {id: request.variant_id}}
          - &read_prices {name: prices, service: price_lists.prices, input: {id: request.id}}
          - *read_lists
        before: |
          merge(variant, {list_price: find(prices ?? [], #.variant_id == request.variant_id && #.min_quantity <= 1)?.amount_minor})
        label: "{before.sku}"
        volatile: *volatile
      reads:
        - *read_listed
        - *read_prices
        - *read_lists
        - *read_list_prices
        - {name: product, service: products.get, input: {id: variant.product_id}, once: true}
      values:
        - *open_lists_value
        - *listed
        - name: selling
          is: |
            [{sku: before.sku, price: request.amount_minor, cost: find(product?.variants ?? [], #.id == before.id)?.cost?.amount_minor}]
        - *below_cost
        - name: rival
          is: |
            let own = find(lists, #.id == request.id);
            find(listed, #.id != request.id && #.group_id in [nil, own?.group_id] && #.amount_minor != request.amount_minor &&
              (#.priority > (own?.priority ?? 0) || (#.priority == (own?.priority ?? 0) && #.amount_minor < request.amount_minor)))
      holds: [*cost_hold, *blind_cost_hold]
      notices:
        - when: rival != nil
          message: Whenever the price list {quote rival.name} runs too, it wins, and {record} sells at {money rival.amount_minor}.
      refusals:
        - when: request.amount_minor > before.price.amount_minor
          message: A list price wins even when it is higher, so this would raise the price. Change the variant's own price instead.
        - when: before.list_price != nil && before.list_price != request.amount_minor
          message: The variant is on this list at another price. Take it off the list first, so that both steps can be undone.
      measures:
        discount: '{from: before.price.amount_minor, to: request.amount_minor, group: before.product_id}'
      inverse:
        service: price_lists.remove_price
        input: {id: request.id, variant_id: request.variant_id}
        if: before.list_price == nil
        expects: {list_price: request.amount_minor}
      stays: Orders keep the prices that they got.
      summary:
        - 'Offer {record} at {money request.amount_minor}[, in place of {money before.price.amount_minor}][, on the price list {quote find(lists, #.id == request.id).name}]'

  - name: price_lists.remove_price
    description: Take a variant off a price list.
    route: DELETE /api/admin/price-lists/{id}/prices
    rights: [pricing.write]
    idempotent: true
    input:
      required: [variant_id]
      properties: {id: *id, variant_id: *id}
    output: {type: "null"}
    effect:
      <<: *listed_variant
      measures: {removals: 'before.list_price == nil ? 0 : 1'}
      inverse:
        service: price_lists.set_price
        input: {id: request.id, variant_id: request.variant_id, amount_minor: before.list_price}
        if: before.list_price != nil
        expects: {list_price: nil}
      summary:
        - 'Take {record} off the price list {quote find(lists, #.id == request.id).name}'
        - Take {record} off price list {request.id}

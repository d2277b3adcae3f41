# This is read before each file of catalogue/, which can use its anchors.
#
# Those files list the routes of the admin API that tools can bind, under services.
# Paths follow /api/admin, or /api if the route is public.
#
# input holds a JSON Schema for each field. A field named in the path goes there.
#   The others go in the query of a GET, or of a DELETE without has_body, and else in the body.
# output names a record of records.yaml. paged adds limit, offset and meta.
# incidental fields do not change the effect. unsent ones never leave this server.
# searches, matches and ranges say which fields of a row an input looks into, for masks.
# spellings gives the field of each filter that the store matches letter for letter.
# days takes a bare from and to as whole days in the shop's zone.
# key names the fields that tell rows apart, and reorders the inputs with which they can change places.
# unions gives, for a value of an input, the filters whose rows together answer it.
# rows_of names the service that answers with the same record as a row of this list.
# rows_as turns a list of texts into records with that one field, which a mask can tag.
# untrusted names the fields that the public writes. module is the one that serves the route.
#
# Under effects they say what each writer does. docs/effects.md explains the keys.
fields:
  id: &id {type: integer, minimum: 1}
  text: &text {type: string}
  name: &name {type: string, minLength: 1}
  flag: &flag {type: boolean}
  count: &count {type: integer, minimum: 0}
  positive: &positive {type: integer, minimum: 1}
  clearable: &clearable {type: [integer, "null"], minimum: 0}
  texts: &texts {type: array, items: *text}
  ids: &ids {type: array, items: *id}
  object: &object {type: object}
  direction: &direction {type: string, enum: [asc, desc]}
  product_status: &product_status {type: string, enum: [draft, active, archived]}
  product: &product
    title: *name
    slug: *name
    description: *text
    status: *product_status
    product_type: *text
    vendor: *text
    tags: *texts
    seo_title: *text
    seo_description: *text
    metadata: *object
  variant: &variant
    sku: *name
    barcode: *text
    price_minor: *count
    taxable: *flag
    requires_shipping: *flag
    track_inventory: *flag
    continue_selling: *flag
    active: *flag
    origin_country: *text
    hs_code: *text
    weight_grams: *count
    position: {type: integer}
    metadata: *object
  new_variant: &new_variant
    <<: *variant
    compare_at_price_minor: *count
    cost_minor: *count
    options: *texts
    stock_on_hand: *count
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
  address: &address
    type: object
    required: [line1, city, postal_code, country]
    additionalProperties: false
    properties: {name: *text, phone: *text, line1: *name, line2: *text, city: *name, state: *text, postal_code: *name, country: *name}
  time: &time {type: string, format: date-time}

shared:
  volatile: &volatile [updated_at, stock_on_hand, stock_reserved, available, used_count, redeemed_total, redeemed_orders]
  order: &one_order
    record: order
    id: request.id
    reads: [{name: order, service: orders.get, input: {id: request.id}}]
    label: "{before.number}"
    # A counter sale has no email.
    customer: '(before.email ?? "") == "" ? before.number : before.email'
    volatile: *volatile
  read_product: &read_product {name: product, service: products.get, input: {id: request.id}}
  product: &one_product
    record: product
    id: request.id
    reads: [*read_product]
    label: product {before.id} {quote before.title}
    volatile: *volatile
  read_variant: &read_variant {name: variant, service: variants.get, input: {id: request.id}}
  variant: &one_variant
    record: variant
    id: request.id
    label: "{before.sku}"
    volatile: *volatile
  # Some events are also sent by SMS.
  email_and_sms: &email_and_sms '(before.phone ?? "") == "" ? 1 : 2'
  reason_is_sent: &reason_is_sent '(request.reason ?? "") == "" ? 0 : 1'
  # A tracking number is shown to the customer, so words or a link in it count.
  tracking_is_text: &tracking_is_text '((request.tracking ?? "") + (request.carrier ?? "")) matches "[^A-Za-z0-9_-]" ? 1 : 0'
  product_text: &product_text [title, slug, description, seo_title, seo_description, vendor, product_type, tags]
  country_is_code: &country_is_code
    when: request.address != nil && (not (request.address.country matches "^[A-Za-z]{2}$") || upper(request.address.country) == "UK")
    message: Give the country as its two-letter code, such as GB for the United Kingdom.
  read_offers: &read_offers {name: discounts, service: discounts.list, input: {active: "true", limit: "200"}, once: true}
  read_settings: &read_settings {name: settings, service: store.settings, once: true}
  # The total leaves out what a gift card paid.
  paid_by_card: &paid_by_card
    name: paid_by_card
    is: |
      let tax = before.tax_inclusive ? 0 : before.tax.amount_minor;
      let goods = before.subtotal.amount_minor - before.discount.amount_minor;
      max(0, goods + before.shipping.amount_minor + (before.payment_fee?.amount_minor ?? 0) + tax - before.total.amount_minor)
  marked: &marked {metadata: 'merge(request.metadata ?? {}, {mcp: marker})'}
  # A mail provider that did not answer may have sent the message.
  mail_doubt: &mail_doubt error.status >= 500 || error.code == "provider_unreachable"

  # A service that puts a variant on sale, or makes it cheaper, lists it in the value selling.
  read_others: &read_others {name: others, service: products.list, input: {status: '"active"', limit: "50"}, once: true}
  # It is under the cheapest of the newest products, and under a tenth of their middle price.
  far_below: &far_below
    name: far_below
    is: |
      let prices = filter(map(flatten(map(others ?? [], #.variants)), #.price.amount_minor), # > 0);
      len(prices) < 5 ? nil : (
        let bound = min(min(prices), median(prices) / 10);
        find(selling, #.is_new && #.price > 0 && #.price < bound))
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
  selling_holds: &selling_holds
    - &zero_hold
      name: price_of_zero
      when: 'any(selling, #.price == 0)'
      message: '{find(selling, #.price == 0).sku} would be on sale for nothing.'
    - *cost_hold
    - *blind_cost_hold
    - &far_hold
      name: price_far_below_others
      when: far_below != nil
      message: "{far_below.sku} would go on sale at {money far_below.price}, far below the rest of the catalogue."

  # The lists that are on and have not ended. A list's price wins over a variant's own, even a lower one.
  read_lists: &read_lists {name: lists, service: price_lists.list, once: true}
  read_list_prices: &read_list_prices
    name: list_prices
    service: price_lists.prices
    for_each: &open_lists 'filter(lists ?? [], #.active && #.prices > 0 && (#.ends_at == nil || date(#.ends_at) > now()))'
    input: {id: item.id}
    once: true
  open_lists: &open_lists_value {name: open_lists, is: *open_lists}
  listed: &listed
    name: listed
    is: |
      filter(map(open_lists, {
        let row = find(list_prices[#index], #.variant_id == before.id && #.min_quantity <= 1);
        row == nil ? nil : merge(#, {amount_minor: row.amount_minor})
      }), # != nil)

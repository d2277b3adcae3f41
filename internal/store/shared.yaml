# This is read before each file of catalogue/, which can use its anchors.
#
# Those files list the routes of the admin API that tools can bind, under services.
# Paths follow /api/admin, or /api if the route is public.
#
# input holds a JSON Schema for each field. A field named in the path goes there.
#   The others go in the query of a GET, or of a DELETE without has_body, and else in the body.
# output names a record of records.yaml. paged adds limit, offset and meta.
# incidental fields do not change the effect. unsent ones never leave this server.
# searches and ranges say which fields of a row an input looks into, for masks.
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
    customer: before.email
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
    when: request.address != nil && not (request.address.country matches "^[A-Za-z]{2}$")
    message: Give the country as its two-letter code, such as GB for the United Kingdom.
  read_offers: &read_offers {name: discounts, service: discounts.list, input: {active: "true", limit: "200"}}

# yaml-language-server: $schema=../tool.schema.json
kind: service
shared:
  text: &text {type: string}
  name: &name {type: string, minLength: 1}
  flag: &flag {type: boolean}
  count: &count {type: integer, minimum: 0}
  direction: &direction {type: string, enum: [asc, desc]}

services:
  - name: store.settings
    description: The store's currency, languages, providers and modules.
    route: GET /api/admin/settings
    rights: []
    output: {$ref: Settings}

  - name: store.diagnostics
    description: The store's own health checks.
    route: GET /api/admin/diagnostics
    rights: [store.operate]
    output: {$ref: Diagnostics}

  - name: customers.list
    description: Customers by email, with their order counts and spend. A search by name counts only the orders under that name.
    route: GET /api/admin/customers
    rights: [customers.read]
    input:
      properties:
        q: *text
        sort: {type: string, enum: [email, orders, spent, first_order_at, last_order_at]}
        order: *direction
    paged: true
    key: [email]
    reorders: ["*"]
    searches: {q: [email, name]}
    output: {type: array, items: {$ref: Customer}}

  - name: reports.sales
    description: Sales totals and buckets for a period.
    route: GET /api/admin/reports/sales
    rights: [reports.read]
    input:
      properties: {group_by: {type: string, enum: [day, week, month]}, from: *text, to: *text, tz: *text}
    days: true
    output: {$ref: SalesReport}

  - name: reports.top_products
    description: Products or variants ranked by what they sold in a period.
    route: GET /api/admin/reports/top-products
    rights: [reports.read]
    input:
      properties:
        by: {type: string, enum: [product, variant]}
        sort: {type: string, enum: [revenue, units]}
        from: *text
        to: *text
        tz: *text
        currency: *name
    paged: true
    days: true
    key: [product_id, variant_id, sku]
    reorders: ["*"]
    output: {type: array, items: {$ref: ProductSales}}

  - name: carts.list
    description: Carts without their lines, newest first.
    route: GET /api/admin/carts
    rights: [carts.read]
    input:
      properties:
        state: {type: string, enum: [live, abandoned, converted]}
        has_email: *flag
        has_lines: *flag
        min_value_minor: *count
        from: *text
        to: *text
    paged: true
    ranges: {min_value_minor: subtotal, from: updated_at, to: updated_at}
    days: true
    reorders: ["*"]
    output: {type: array, items: {$ref: Cart}}

  - name: store.profile
    description: The shop's name, country and time zone.
    route: GET /api/admin/store
    rights: []
    output: {$ref: StoreProfile}

  - name: reports.payouts
    description: What each payment method collected and refunded in a period, by the date of the order.
    route: GET /api/admin/reports/payouts
    rights: [payouts.read]
    input:
      properties: {from: *text, to: *text, tz: *text}
    days: true
    output: {$ref: Payouts}

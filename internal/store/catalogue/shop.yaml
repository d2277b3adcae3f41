services:
  store.settings:
    about: The store's currency, languages, providers and modules.
    route: GET /settings
    output: Settings

  store.diagnostics:
    about: The store's own health checks.
    route: GET /diagnostics
    rights: [store.operate]
    output: Diagnostics

  customers.list:
    about: Customers by email, with their order counts and spend. A search by name counts only the orders under that name.
    route: GET /customers
    rights: [customers.read]
    input:
      q: *text
      sort: {type: string, enum: [email, orders, spent, first_order_at, last_order_at]}
      order: *direction
    paged: true
    key: [email]
    reorders: ["*"]
    searches: {q: [email, name]}
    output: Customer[]

  reports.sales:
    about: Sales totals and buckets for a period.
    route: GET /reports/sales
    rights: [reports.read]
    input: {group_by: {type: string, enum: [day, week, month]}, from: *text, to: *text, tz: *text}
    days: true
    output: SalesReport

  reports.top_products:
    about: Products or variants ranked by what they sold in a period.
    route: GET /reports/top-products
    rights: [reports.read]
    input:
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
    output: ProductSales[]

  carts.list:
    about: Carts without their lines, newest first.
    route: GET /carts
    rights: [carts.read]
    input:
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
    output: Cart[]

  store.profile:
    about: The shop's name, country and time zone.
    route: GET /store
    output: StoreProfile

  reports.payouts:
    about: What each payment method collected and refunded in a period, by the date of the order.
    route: GET /reports/payouts
    rights: [payouts.read]
    input: {from: *text, to: *text, tz: *text}
    days: true
    output: Payouts

  tax_rates.list:
    about: The tax rates, most specific first.
    route: GET /tax-rates
    rights: [taxes.read]
    output: TaxRate[]

# yaml-language-server: $schema=../tool.schema.json
kind: service
# The records that the admin API returns. A field whose name has a class of data in it gets
# that class, unless x-class says otherwise.
records:
  Money:
    type: object
    required: [amount_minor, currency]
    properties:
      amount_minor: {type: integer}
      currency: {type: string}
  Page:
    type: object
    required: [total, limit, offset, page, total_pages]
    properties:
      total: {type: integer}
      limit: {type: integer}
      offset: {type: integer}
      page: {type: integer}
      total_pages: {type: integer}
  Settings:
    type: object
    required: [version, currency, default_language, languages, prices_include_tax, flat_shipping, order_prefix, cart_ttl_seconds,
      order_ttl_seconds, media_uploads_enabled, payment_methods, fulfillment_providers, modules, notifier_channels]
    properties:
      version: {type: string}
      currency: {type: string}
      default_language: {type: string}
      languages: {type: array, items: {type: string}}
      prices_include_tax: {type: boolean}
      flat_shipping: {$ref: Money}
      order_prefix: {type: string}
      cart_ttl_seconds: {type: integer}
      order_ttl_seconds: {type: integer}
      media_uploads_enabled: {type: boolean}
      payment_methods: {type: array, items: {$ref: Provider}}
      fulfillment_providers: {type: array, items: {$ref: Provider}}
      modules: {type: array, items: {type: string}}
      notifier_channels: {type: array, items: {$ref: NotifierChannel}}
  Provider:
    type: object
    required: [code, name, module, configured]
    properties:
      code: {type: string}
      name: {type: string, x-class: []}
      module: {type: string}
      configured: {type: boolean}
      checks_payments: {type: boolean}
  NotifierChannel:
    type: object
    required: [channel, delivers, backends]
    properties:
      channel: {type: string}
      delivers: {type: boolean}
      backends: {type: array, items: {$ref: Notifier}}
  Notifier:
    type: object
    required: [name, module, delivers]
    properties:
      name: {type: string, x-class: []}
      module: {type: string}
      delivers: {type: boolean}
  Diagnostics:
    type: object
    required: [version, at, ok, checks]
    properties:
      version: {type: string}
      at: {type: string}
      ok: {type: boolean}
      checks: {type: array, items: {$ref: Check}}
  Check:
    type: object
    required: [name, status, detail]
    properties:
      name: {type: string, x-class: []}
      status: {type: string, enum: [ok, warn, fail]}
      detail: {type: string}
      hint: {type: string}
  Product:
    type: object
    required: [id, slug, title, description, status, currency, product_type, vendor, tags, seo_title, seo_description, options,
      variants, collections, metadata, created_at, updated_at]
    properties:
      id: {type: integer}
      slug: {type: string}
      title: {type: string, x-label: true}
      description: {type: string}
      status: {type: string, enum: [draft, active, archived]}
      currency: {type: string}
      sample: {type: boolean}
      product_type: {type: string}
      vendor: {type: string}
      tags: {type: array, items: {type: string}}
      category: {$ref: Category}
      seo_title: {type: string}
      seo_description: {type: string}
      image_url: {type: string}
      media_count: {type: integer}
      options: {type: array, items: {$ref: Option}}
      variants: {type: array, items: {$ref: Variant}}
      collections: {type: array, items: {$ref: CollectionRef}}
      designable: {type: boolean}
      metadata: {type: object, x-class: [metadata]}
      created_at: {type: string}
      updated_at: {type: string}
  Category:
    type: object
    required: [id, slug, title, full_name]
    properties:
      id: {type: integer}
      slug: {type: string}
      title: {type: string}
      full_name: {type: string, x-class: []}
      parent_id: {type: [integer, "null"]}
      metadata: {type: object}
  CollectionRef:
    type: object
    required: [id, slug, title]
    properties:
      id: {type: integer}
      slug: {type: string}
      title: {type: string}
  Option:
    type: object
    required: [id, name, position, values]
    properties:
      id: {type: integer}
      name: {type: string, x-class: []}
      position: {type: integer}
      values: {type: array, items: {$ref: OptionValue}}
  OptionValue:
    type: object
    required: [id, value, position]
    properties:
      id: {type: integer}
      value: {type: string}
      position: {type: integer}
  Variant:
    type: object
    required: [id, product_id, sku, price, taxable, requires_shipping, options, label, stock_on_hand, stock_reserved, available,
      track_inventory, continue_selling, active, dimensions, position, metadata]
    properties:
      id: {type: integer}
      product_id: {type: integer}
      sku: {type: string, x-label: true}
      barcode: {type: string}
      price: {$ref: Money}
      compare_at_price: {$ref: Money}
      sells_at: {$ref: Money} # ours, in the reply to a change of price that a price list overrides
      cost: {$ref: Money, x-class: [cost]}
      taxable: {type: boolean}
      requires_shipping: {type: boolean}
      options: {type: array, items: {type: string}}
      label: {type: string}
      stock_on_hand: {type: integer}
      stock_reserved: {type: integer}
      available: {type: integer}
      at_location: {$ref: VariantStock}
      track_inventory: {type: boolean}
      continue_selling: {type: boolean}
      active: {type: boolean}
      origin_country: {type: string}
      hs_code: {type: string}
      weight_grams: {type: integer}
      weight_unit: {type: string}
      weight: {type: string}
      dimensions: {$ref: Dimensions}
      dimension_unit: {type: string}
      size: {type: string}
      images: {type: array, items: {$ref: Image}}
      image: {$ref: Image}
      position: {type: integer}
      metadata: {type: object, x-class: [metadata]}
  Dimensions:
    type: object
    properties:
      length_mm: {type: integer}
      width_mm: {type: integer}
      height_mm: {type: integer}
  Image:
    type: object
    required: [media_id, url, kind]
    properties:
      media_id: {type: integer}
      url: {type: string}
      kind: {type: string}
      alt: {type: string}
  VariantStock:
    type: object
    required: [variant_id, location_id, location_code, location_name, active, on_hand, reserved, available]
    properties:
      variant_id: {type: integer}
      location_id: {type: integer}
      location_code: {type: string}
      location_name: {type: string, x-class: []}
      active: {type: boolean}
      on_hand: {type: integer}
      reserved: {type: integer}
      available: {type: integer}
  Order:
    type: object
    required: [id, number, status, payment_status, payment_provider, currency, subtotal, shipping, discount, tax, total, refunded,
      tax_inclusive, email, address, language, line_items, fulfillments, refunds, returns, metadata, created_at, updated_at]
    properties:
      id: {type: integer}
      number: {type: string, x-label: true}
      status: {type: string, enum: [pending, confirmed, partial, shipped, delivered, cancelled]}
      payment_status: {type: string, enum: [pending, paid, failed, refunded]}
      payment_provider: {type: string}
      payment_reference: {type: string}
      currency: {type: string}
      subtotal: {$ref: Money}
      shipping: {$ref: Money}
      discount: {$ref: Money}
      payment_fee: {$ref: Money}
      tax: {$ref: Money}
      total: {$ref: Money}
      refunded: {$ref: Money}
      channel: {type: string}
      shipping_method: {type: string}
      tax_inclusive: {type: boolean}
      tax_exemption: {$ref: TaxExemption}
      email: {type: string, x-class: [email]}
      phone: {type: string, x-class: [phone]}
      name: {type: string, x-class: [name]}
      address: {$ref: Address, x-class: [address]}
      language: {type: string}
      discounts: {type: array, items: {$ref: OrderDiscount}}
      line_items: {type: array, items: {$ref: OrderLine}}
      lines_total: {type: integer} # this and the next are ours, when the lines come in pages
      next_lines_offset: {type: integer}
      fulfillments: {type: array, items: {$ref: Fulfillment}}
      refunds: {type: array, items: {$ref: Refund}}
      returns: {type: array, items: {$ref: Return}}
      metadata: {$ref: OrderMetadata, x-class: [metadata]}
      created_at: {type: string}
      updated_at: {type: string}
  OrderMetadata:
    type: object
    additionalProperties: {}
    properties:
      notes: {type: string}
  TaxExemption:
    type: object
    required: [group_code, group_name]
    properties:
      group_id: {type: integer}
      group_code: {type: string}
      group_name: {type: string, x-class: []}
  OrderDiscount:
    type: object
    required: [discount_id, title, kind, amount_minor]
    properties:
      discount_id: {type: integer}
      code: {type: string}
      title: {type: string}
      kind: {type: string}
      amount_minor: {type: integer}
      free_shipping: {type: boolean}
  Address:
    type: object
    required: [line1, city, postal_code, country]
    properties:
      name: {type: string, x-class: [name]}
      phone: {type: string, x-class: [phone]}
      line1: {type: string}
      line2: {type: string}
      city: {type: string}
      state: {type: string}
      postal_code: {type: string}
      country: {type: string}
  OrderLine:
    type: object
    required: [id, sku, title, tax, quantity, shipped_quantity, unit_price, total, metadata]
    properties:
      id: {type: integer}
      product_id: {type: integer}
      variant_id: {type: integer}
      sku: {type: string}
      title: {type: string}
      image_url: {type: string}
      variant_label: {type: string}
      tax: {$ref: LineTax}
      quantity: {type: integer}
      shipped_quantity: {type: integer}
      returned_quantity: {type: integer}
      unit_price: {$ref: Money}
      total: {$ref: Money}
      location_id: {type: integer}
      metadata: {type: object, x-class: [metadata]}
  LineTax:
    type: object
    required: [rate_bp, amount_minor]
    properties:
      name: {type: string, x-class: []}
      rate_bp: {type: integer}
      amount_minor: {type: integer}
  Fulfillment:
    type: object
    required: [id, provider, status, created_at]
    properties:
      id: {type: integer}
      provider: {type: string}
      tracking: {type: string}
      carrier: {type: string}
      carrier_name: {type: string, x-class: []}
      tracking_url: {type: string}
      label_url: {type: string, x-class: [address, name, phone]}
      status: {type: string, enum: [shipped, delivered, cancelled]}
      tracking_status: {type: string}
      metadata: {x-class: [metadata, address, email, name, phone]}
      created_at: {type: string}
      lines: {type: [array, "null"], items: {$ref: ParcelLine}}
  ParcelLine:
    type: object
    required: [order_line_id, sku, title, quantity]
    properties:
      order_line_id: {type: integer}
      sku: {type: string}
      title: {type: string}
      variant_label: {type: string}
      quantity: {type: integer}
  Refund:
    type: object
    required: [id, amount, status, provider, created_at]
    properties:
      id: {type: integer}
      amount: {$ref: Money}
      reason: {type: string}
      status: {type: string, enum: [pending, succeeded, failed]}
      provider: {type: string}
      provider_reference: {type: string}
      error: {type: string}
      by: {type: string, x-class: [email]}
      created_at: {type: string}
  Return:
    type: object
    required: [id, order_id, status, lines, units, restocked_units, refundable, metadata, created_at, updated_at]
    properties:
      id: {type: integer}
      order_id: {type: integer}
      status: {type: string, enum: [received, withdrawn]}
      reason: {type: string}
      lines: {type: array, items: {$ref: ReturnLine}}
      units: {type: integer}
      restocked_units: {type: integer}
      refundable: {$ref: Money}
      metadata: {type: object, x-class: [metadata]}
      created_at: {type: string}
      updated_at: {type: string}
  ReturnLine:
    type: object
    required: [id, order_line_id, sku, title, quantity, restocked, refundable]
    properties:
      id: {type: integer}
      order_line_id: {type: integer}
      sku: {type: string}
      title: {type: string}
      variant_label: {type: string}
      quantity: {type: integer}
      restocked: {type: boolean}
      location_id: {type: integer}
      refundable: {$ref: Money}
  Discount:
    type: object
    required: [id, title, kind, scope, used_count, once_per_email, active, metadata, created_at, updated_at]
    properties:
      id: {type: integer}
      code: {type: string, x-label: true}
      title: {type: string}
      kind: {type: string, enum: [percentage, fixed, free_shipping]}
      value_bp: {type: integer}
      value_minor: {type: integer}
      scope: {type: string, enum: [order, products, collections, categories]}
      target_ids: {type: array, items: {type: integer}}
      targets: {type: array, items: {$ref: DiscountTarget}}
      min_subtotal_minor: {type: integer}
      starts_at: {type: string}
      ends_at: {type: string}
      usage_limit: {type: integer}
      used_count: {type: integer}
      once_per_email: {type: boolean, x-class: []}
      active: {type: boolean}
      listed: {type: boolean}
      redeemed_total: {$ref: Money}
      redeemed_orders: {type: integer}
      metadata: {type: object, x-class: [metadata]}
      created_at: {type: string}
      updated_at: {type: string}
  DiscountTarget:
    type: object
    required: [kind, id]
    properties:
      kind: {type: string}
      id: {type: integer}
      title: {type: string}
      missing: {type: boolean}
  Customer:
    type: object
    required: [email, address, orders, spent, first_order_at, last_order_at]
    properties:
      email: {type: string, x-class: [email]}
      name: {type: string, x-class: [name]}
      phone: {type: string, x-class: [phone]}
      address: {$ref: Address, x-class: [address]}
      orders: {type: integer}
      spent: {$ref: Money}
      first_order_at: {type: string}
      last_order_at: {type: string}
  SalesReport:
    type: object
    required: [from, to, group_by, time_zone, currencies]
    properties:
      from: {type: string}
      to: {type: string}
      group_by: {type: string, enum: [day, week, month]}
      time_zone: {type: string}
      currencies: {type: array, items: {$ref: CurrencySales}}
  CurrencySales:
    type: object
    required: [currency, totals, buckets]
    properties:
      currency: {type: string}
      totals: {$ref: SalesTotals}
      buckets: {type: array, items: {$ref: SalesBucket}}
  SalesTotals:
    type: object
    required: [orders, units, items, discount, shipping, tax, net, total, paid, outstanding, refunded, excluded, average_order]
    properties:
      orders: {type: integer}
      units: {type: integer}
      items: {$ref: Money}
      discount: {$ref: Money}
      shipping: {$ref: Money}
      tax: {$ref: Money}
      net: {$ref: Money}
      total: {$ref: Money}
      paid: {$ref: PaidSales}
      outstanding: {$ref: OrderCount}
      refunded: {$ref: OrderCount}
      excluded: {$ref: ExcludedSales}
      average_order: {$ref: Money}
  SalesBucket:
    type: object
    required: [orders, units, items, discount, shipping, tax, net, total, paid, outstanding, refunded, excluded,
      start, end]
    properties:
      orders: {type: integer}
      units: {type: integer}
      items: {$ref: Money}
      discount: {$ref: Money}
      shipping: {$ref: Money}
      tax: {$ref: Money}
      net: {$ref: Money}
      total: {$ref: Money}
      paid: {$ref: PaidSales}
      outstanding: {$ref: OrderCount}
      refunded: {$ref: OrderCount}
      excluded: {$ref: ExcludedSales}
      start: {type: string}
      end: {type: string}
      partial: {type: boolean}
  PaidSales:
    type: object
    required: [orders, total, refunded, net_collected]
    properties:
      orders: {type: integer}
      total: {$ref: Money}
      refunded: {$ref: Money}
      net_collected: {$ref: Money}
  OrderCount:
    type: object
    required: [orders, total]
    properties:
      orders: {type: integer}
      total: {$ref: Money}
  ExcludedSales:
    type: object
    required: [pending, cancelled]
    properties:
      pending: {$ref: OrderCount}
      cancelled: {$ref: OrderCount}
  ProductSales:
    type: object
    required: [sku, title, units, orders, revenue, tax]
    properties:
      product_id: {} # an integer, or null once the product is deleted
      variant_id: {type: integer}
      sku: {type: string}
      title: {type: string}
      variant_label: {type: string}
      units: {type: integer}
      orders: {type: integer}
      revenue: {$ref: Money}
      tax: {$ref: Money}
  RecordedReturn:
    type: object
    required: [order, return]
    properties:
      order: {$ref: Order}
      return: {$ref: Return}
      due_minor: {type: integer} # ours: what the return is worth, with any remainder
      exchanged_minor: {type: integer} # ours: how much of the payment has paid for goods in exchanges
  Carrier:
    type: object
    required: [code, name]
    properties:
      code: {type: string}
      name: {type: string, x-class: []}
  TaxRate:
    type: object
    required: [id, name, rate_bp, active]
    properties:
      id: {type: integer}
      name: {type: string, x-label: true, x-class: []}
      rate_bp: {type: integer}
      country: {type: string}
      state: {type: string}
      category_id: {type: integer}
      product_id: {type: integer}
      active: {type: boolean}
      metadata: {type: object}
  Reorder:
    type: object
    required: [variant_id, sku, available, sold_in_30_days, reorder]
    properties:
      variant_id: {type: integer}
      sku: {type: string}
      available: {type: integer}
      sold_in_30_days: {type: integer}
      reorder: {type: integer}
  TimelineEntry:
    type: object
    required: [at, kind]
    properties:
      at: {type: string}
      kind: {type: string, enum: [action, event]}
      name: {type: string, x-class: []}
      action: {type: string}
      summary: {type: string, x-class: [address, email, name, phone]}
      actor_kind: {type: string}
      actor_email: {type: string, x-class: [email]}
      actor_label: {type: string, x-class: [email, name]}
      reason: {type: string}
      change: {$ref: LineChanges}
      before: {type: object, x-class: [address, email, metadata, name, phone]}
      after: {type: object, x-class: [address, email, metadata, name, phone]}
      last_error: {type: string, x-class: [address, email, name, phone]}
  Location:
    type: object
    required: [id, code, name, priority, active, is_default, on_hand, reserved, skus]
    properties:
      id: {type: integer}
      code: {type: string}
      name: {type: string, x-class: []}
      address: {x-class: []}
      priority: {type: integer}
      active: {type: boolean}
      is_default: {type: boolean}
      on_hand: {type: integer}
      reserved: {type: integer}
      skus: {type: integer}
  Movement:
    type: object
    required: [id, variant_id, sku, location_code, kind, source, on_hand_delta, reserved_delta, on_hand_after, reserved_after,
      created_at]
    properties:
      id: {type: integer}
      variant_id: {type: integer}
      sku: {type: string}
      location_id: {} # an integer, or null once the location is deleted
      location_code: {type: string}
      kind: {type: string, enum: [opening, adjust, stock_take, import, transfer_out, transfer_in, reserve, commit, release, restock, sell]}
      source: {type: string}
      on_hand_delta: {type: integer}
      reserved_delta: {type: integer}
      on_hand_after: {type: integer}
      reserved_after: {type: integer}
      reason: {type: string}
      order_id: {type: integer}
      order_number: {type: string}
      actor_email: {type: string, x-class: [email]}
      created_at: {type: string}
  Collection:
    type: object
    required: [id, slug, title, position, metadata, created_at, updated_at]
    properties:
      id: {type: integer}
      slug: {type: string}
      title: {type: string, x-label: true}
      description: {type: string}
      position: {type: integer}
      metadata: {type: object, x-class: [metadata]}
      created_at: {type: string}
      updated_at: {type: string}
  Cart:
    type: object
    required: [id, state, currency, item_count, subtotal, created_at, updated_at]
    properties:
      id: {type: integer}
      state: {type: string, enum: [live, abandoned, converted]}
      currency: {type: string}
      email: {type: string, x-class: [email]}
      item_count: {type: integer}
      subtotal: {$ref: Money}
      created_at: {type: string}
      updated_at: {type: string}
  StoreProfile:
    type: object
    required: [name, country, timezone, currency]
    properties:
      name: {type: string, x-class: []}
      country: {type: string}
      timezone: {type: string}
      currency: {type: string}
  Period:
    type: object
    required: [time_zone]
    properties:
      name: {type: string, x-class: []}
      time_zone: {type: string}
      first_day: {type: string}
      last_day: {type: string}
      from: {type: string}
      to: {type: string}
      previous_from: {type: string}
      previous_to: {type: string}
  Panel:
    type: object
    required: [orders, products, collections]
    properties:
      orders: {type: string}
      products: {type: string}
      collections: {type: string}
  Payouts:
    type: object
    required: [from, to, time_zone, currencies]
    properties:
      from: {type: string}
      to: {type: string}
      time_zone: {type: string}
      currencies: {type: array, items: {$ref: CurrencyPayouts}}
  CurrencyPayouts:
    type: object
    required: [currency, methods, totals]
    properties:
      currency: {type: string}
      methods: {type: [array, "null"], items: {$ref: Payout}}
      totals: {$ref: Payout}
  Payout:
    type: object
    required: [code, name, orders, outstanding_orders, collected, refunded, net, outstanding]
    properties:
      code: {type: string}
      name: {type: string, x-class: []}
      orders: {type: integer}
      outstanding_orders: {type: integer}
      collected: {$ref: Money}
      refunded: {$ref: Money}
      net: {$ref: Money}
      outstanding: {$ref: Money}
  ChangedOptions:
    type: object
    required: [product]
    properties:
      product: {$ref: Product}
  Media:
    type: object
    required: [id, kind, url, alt]
    properties:
      id: {type: integer}
      kind: {type: string}
      url: {type: string}
      alt: {type: string}
  PlacedOrder:
    type: object
    required: [order]
    properties:
      order: {$ref: Order}
  EditedOrder:
    type: object
    required: [order, changed]
    properties:
      order: {$ref: Order}
      changed: {$ref: LineChanges}
  LineChanges:
    type: object
    required: [total_before, total_after, balance_minor]
    properties:
      lines_added: {type: [array, "null"], items: {type: string}}
      lines_removed: {type: [array, "null"], items: {type: string}}
      lines_changed: {type: [array, "null"], items: {type: string}}
      total_before: {$ref: Money}
      total_after: {$ref: Money}
      balance_minor: {type: integer}
  PaymentCheck:
    type: object
    required: [provider, gateway, recorded, order]
    properties:
      provider: {type: string}
      gateway: {$ref: GatewayAnswer}
      recorded: {type: boolean}
      order: {$ref: Order}
  GatewayAnswer:
    type: object
    required: [paid, failed]
    properties:
      paid: {type: boolean}
      failed: {type: boolean}
  Notification:
    type: object
    required: [id, event, channel, to, order_number, status, created_at]
    properties:
      id: {type: integer}
      event: {type: string}
      title: {type: string}
      channel: {type: string}
      to: {type: string, x-class: [email, phone]}
      order_number: {type: string}
      status: {type: string, enum: [sent, logged, failed]}
      error: {type: string, x-class: [address, email, name, phone]}
      resend_of: {type: integer}
      created_at: {type: string}
  DiscountUse:
    type: object
    required: [order_id, number, status, payment_status, email, amount, order_total, created_at]
    properties:
      order_id: {type: integer}
      number: {type: string}
      status: {type: string}
      payment_status: {type: string}
      email: {type: string, x-class: [email]}
      amount: {$ref: Money}
      order_total: {$ref: Money}
      created_at: {type: string}
  Group:
    type: object
    required: [id, code, name, members, tax_exempt]
    properties:
      id: {type: integer}
      code: {type: string}
      name: {type: string, x-label: true, x-class: []}
      members: {type: integer}
      tax_exempt: {type: boolean}
  Member:
    type: object
    required: [email]
    properties:
      email: {type: string, x-class: [email]}
  PriceList:
    type: object
    required: [id, name, active, priority, prices]
    properties:
      id: {type: integer}
      name: {type: string, x-label: true, x-class: []}
      group_id: {type: integer}
      group_code: {type: string}
      starts_at: {type: string}
      ends_at: {type: string}
      active: {type: boolean}
      priority: {type: integer}
      prices: {type: integer}
  ListPrice:
    type: object
    required: [variant_id, min_quantity, amount_minor]
    properties:
      variant_id: {type: integer}
      min_quantity: {type: integer}
      amount_minor: {type: integer}
  Review:
    type: object
    required: [id, product_id, name, rating, body, status, verified, created_at]
    properties:
      id: {type: integer}
      product_id: {type: integer}
      product: {type: string}
      name: {type: string, x-class: [name]}
      email: {type: string, x-class: [email]}
      rating: {type: integer}
      title: {type: string}
      body: {type: string}
      status: {type: string, enum: [pending, approved, rejected]}
      verified: {type: boolean}
      reply: {type: string}
      created_at: {type: string}
  Message:
    type: object
    required: [id, kind, name, email, subject, body, status, created_at]
    properties:
      id: {type: integer}
      kind: {type: string}
      name: {type: string, x-class: [name]}
      email: {type: string, x-class: [email]}
      phone: {type: string, x-class: [phone]}
      subject: {type: string}
      body: {type: string}
      order_number: {type: string}
      status: {type: string, enum: [new, replied, archived]}
      notes: {type: string, x-class: [metadata]}
      replies: {type: array, items: {$ref: MessageReply}}
      created_at: {type: string}
  MessageReply:
    type: object
    required: [id, subject, body, sent_by, created_at]
    properties:
      id: {type: integer}
      subject: {type: string}
      body: {type: string}
      sent_by: {type: string, x-class: [email, name]}
      created_at: {type: string}
  Abandonment:
    type: object
    required: [id, cart_id, status, subtotal, item_count, messages_sent, abandoned_at]
    properties:
      id: {type: integer}
      cart_id: {type: integer}
      status: {type: string, enum: [abandoned, scheduled, contacted, recovered, suppressed, expired]}
      email: {type: string, x-class: [email]}
      name: {type: string, x-class: [name]}
      phone: {type: string, x-class: [phone]}
      subtotal: {$ref: Money}
      item_count: {type: integer}
      messages_sent: {type: integer}
      abandoned_at: {type: string}
  Reminder:
    type: object
    required: [sent_to, sent_at]
    properties:
      sent_to: {type: string, x-class: [email]}
      sent_at: {type: string}

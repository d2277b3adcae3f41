# The records that the admin API returns.
#
# "name?" is a field that may be absent. A type is string, integer, number,
# boolean, object, another record, "a|b" for one of those words, or any of them
# with "[]" for a list. "|null" admits null. A "*" entry admits further fields.
# Words after the type are the classes of data in the field, which profiles mask.
# The word "label" marks the field that people call the record by.

Money: {amount_minor: integer, currency: string}
Page: {total: integer, limit: integer, offset: integer, page: integer, total_pages: integer}

Settings:
  version: string
  currency: string
  default_language: string
  languages: string[]
  prices_include_tax: boolean
  flat_shipping: Money
  order_prefix: string
  cart_ttl_seconds: integer
  order_ttl_seconds: integer
  media_uploads_enabled: boolean
  payment_methods: Provider[]
  fulfillment_providers: Provider[]
  modules: string[]
  notifier_channels: NotifierChannel[]
Provider:
  code: string
  name: string
  module: string
  configured: boolean
  checks_payments?: boolean
NotifierChannel: {channel: string, delivers: boolean, backends: "Notifier[]"}
Notifier: {name: string, module: string, delivers: boolean}

Diagnostics: {version: string, at: string, ok: boolean, checks: "Check[]"}
Check:
  name: string
  status: ok|warn|fail
  detail: string
  hint?: string

Product:
  id: integer
  slug: string
  title: string label
  description: string
  status: draft|active|archived
  currency: string
  sample?: boolean
  product_type: string
  vendor: string
  tags: string[]
  category?: Category
  seo_title: string
  seo_description: string
  image_url?: string
  media_count?: integer
  options: Option[]
  variants: Variant[]
  collections: CollectionRef[]
  designable?: boolean
  metadata: object metadata
  created_at: string
  updated_at: string
Category: {id: integer, slug: string, title: string, full_name: string}
CollectionRef: {id: integer, slug: string, title: string}
Option: {id: integer, name: string, position: integer, values: "OptionValue[]"}
OptionValue: {id: integer, value: string, position: integer}

Variant:
  id: integer
  product_id: integer
  sku: string label
  barcode?: string
  price: Money
  compare_at_price?: Money
  sells_at?: Money # ours, in the reply to a change of price that a price list overrides
  cost?: Money cost
  taxable: boolean
  requires_shipping: boolean
  options: string[]
  label: string
  stock_on_hand: integer
  stock_reserved: integer
  available: integer
  at_location?: VariantStock
  track_inventory: boolean
  continue_selling: boolean
  active: boolean
  origin_country?: string
  hs_code?: string
  weight_grams?: integer
  weight_unit?: string
  weight?: string
  dimensions: Dimensions
  dimension_unit?: string
  size?: string
  images?: Image[]
  image?: Image
  position: integer
  metadata: object metadata
Dimensions:
  length_mm?: integer
  width_mm?: integer
  height_mm?: integer
Image:
  media_id: integer
  url: string
  kind: string
  alt?: string
VariantStock:
  variant_id: integer
  location_id: integer
  location_code: string
  location_name: string
  active: boolean
  on_hand: integer
  reserved: integer
  available: integer

Order:
  id: integer
  number: string label
  status: pending|confirmed|partial|shipped|delivered|cancelled
  payment_status: pending|paid|failed|refunded
  payment_provider: string
  payment_reference?: string
  currency: string
  subtotal: Money
  shipping: Money
  discount: Money
  payment_fee?: Money
  tax: Money
  total: Money
  refunded: Money
  channel?: string
  shipping_method?: string
  tax_inclusive: boolean
  tax_exemption?: TaxExemption
  email: string email
  phone?: string phone
  name?: string name
  address: Address address
  language: string
  discounts?: OrderDiscount[]
  line_items: OrderLine[]
  lines_total?: integer # this and the next are ours, when the lines come in pages
  next_lines_offset?: integer
  fulfillments: Fulfillment[]
  refunds: Refund[]
  returns: Return[]
  metadata: OrderMetadata metadata
  created_at: string
  updated_at: string
OrderMetadata:
  notes?: string
  "*": any
TaxExemption:
  group_id?: integer
  group_code: string
  group_name: string
OrderDiscount:
  discount_id: integer
  code?: string
  title: string
  kind: string
  amount_minor: integer
  free_shipping?: boolean
Address:
  name?: string name
  phone?: string phone
  line1: string
  line2?: string
  city: string
  state?: string
  postal_code: string
  country: string
OrderLine:
  id: integer
  product_id?: integer
  variant_id?: integer
  sku: string
  title: string
  image_url?: string
  variant_label?: string
  tax: LineTax
  quantity: integer
  shipped_quantity: integer
  returned_quantity?: integer
  unit_price: Money
  total: Money
  location_id?: integer
  metadata: object metadata
LineTax:
  name?: string
  rate_bp: integer
  amount_minor: integer
Fulfillment:
  id: integer
  provider: string
  tracking?: string
  carrier?: string
  carrier_name?: string
  tracking_url?: string
  label_url?: string address name phone
  status: shipped|delivered|cancelled
  tracking_status?: string
  metadata?: any metadata address email name phone
  created_at: string
  lines?: ParcelLine[]|null
ParcelLine:
  order_line_id: integer
  sku: string
  title: string
  variant_label?: string
  quantity: integer
Refund:
  id: integer
  amount: Money
  reason?: string
  status: pending|succeeded|failed
  provider: string
  provider_reference?: string
  error?: string
  by?: string email
  created_at: string
Return:
  id: integer
  order_id: integer
  status: received|withdrawn
  reason?: string
  lines: ReturnLine[]
  units: integer
  restocked_units: integer
  refundable: Money
  metadata: object metadata
  created_at: string
  updated_at: string
ReturnLine:
  id: integer
  order_line_id: integer
  sku: string
  title: string
  variant_label?: string
  quantity: integer
  restocked: boolean
  location_id?: integer
  refundable: Money

Discount:
  id: integer
  code?: string label
  title: string
  kind: percentage|fixed|free_shipping
  value_bp?: integer
  value_minor?: integer
  scope: order|products|collections|categories
  target_ids?: integer[]
  targets?: DiscountTarget[]
  min_subtotal_minor?: integer
  starts_at?: string
  ends_at?: string
  usage_limit?: integer
  used_count: integer
  once_per_email: boolean
  active: boolean
  listed?: boolean
  redeemed_total?: Money
  redeemed_orders?: integer
  metadata: object metadata
  created_at: string
  updated_at: string
DiscountTarget:
  kind: string
  id: integer
  title?: string
  missing?: boolean

Customer:
  email: string email
  name?: string name
  phone?: string phone
  address: Address address
  orders: integer
  spent: Money
  first_order_at: string
  last_order_at: string

SalesReport:
  from: string
  to: string
  group_by: day|week|month
  time_zone: string
  currencies: CurrencySales[]
CurrencySales: {currency: string, totals: SalesTotals, buckets: "SalesBucket[]"}
SalesTotals:
  <<: &figures
    orders: integer
    units: integer
    items: Money
    discount: Money
    shipping: Money
    tax: Money
    net: Money
    total: Money
    paid: PaidSales
    outstanding: OrderCount
    refunded: OrderCount
    excluded: ExcludedSales
  average_order: Money
SalesBucket:
  <<: *figures
  start: string
  end: string
  partial?: boolean
PaidSales: {orders: integer, total: Money, refunded: Money, net_collected: Money}
OrderCount: {orders: integer, total: Money}
ExcludedSales: {pending: OrderCount, cancelled: OrderCount}
ProductSales:
  product_id?: any # an integer, or null once the product is deleted
  variant_id?: integer
  sku: string
  title: string
  variant_label?: string
  units: integer
  orders: integer
  revenue: Money
  tax: Money

RecordedReturn:
  order: Order
  return: Return
  due_minor?: integer # ours: what the return is worth, with any remainder
Carrier: {code: string, name: string}
TaxRate:
  id: integer
  name: string label
  rate_bp: integer
  country?: string
  state?: string
  category_id?: integer
  product_id?: integer
  active: boolean
Reorder: {variant_id: integer, sku: string, available: integer, sold_in_30_days: integer, reorder: integer}
TimelineEntry:
  at: string
  kind: action|event
  name?: string
  action?: string
  summary?: string address email name phone
  actor_kind?: string
  actor_email?: string email
  actor_label?: string email name
  reason?: string
  change?: LineChanges
  before?: object address email metadata name phone
  after?: object address email metadata name phone
  last_error?: string address email name phone

Location:
  id: integer
  code: string
  name: string
  address?: any
  priority: integer
  active: boolean
  is_default: boolean
  on_hand: integer
  reserved: integer
  skus: integer
Movement:
  id: integer
  variant_id: integer
  sku: string
  location_id?: any # an integer, or null once the location is deleted
  location_code: string
  kind: opening|adjust|stock_take|import|transfer_out|transfer_in|reserve|commit|release|restock|sell
  source: string
  on_hand_delta: integer
  reserved_delta: integer
  on_hand_after: integer
  reserved_after: integer
  reason?: string
  order_id?: integer
  order_number?: string
  actor_email?: string email
  created_at: string

Collection:
  id: integer
  slug: string
  title: string label
  description?: string
  position: integer
  metadata: object metadata
  created_at: string
  updated_at: string

Cart:
  id: integer
  state: live|abandoned|converted
  currency: string
  email?: string email
  item_count: integer
  subtotal: Money
  created_at: string
  updated_at: string

StoreProfile: {name: string, country: string, timezone: string, currency: string}

Period:
  name?: string
  time_zone: string
  first_day?: string
  last_day?: string
  from?: string
  to?: string
  previous_from?: string
  previous_to?: string
Panel: {orders: string, products: string, collections: string}

Payouts: {from: string, to: string, time_zone: string, currencies: "CurrencyPayouts[]"}
CurrencyPayouts: {currency: string, methods: "Payout[]|null", totals: Payout}
Payout:
  code: string
  name: string
  orders: integer
  outstanding_orders: integer
  collected: Money
  refunded: Money
  net: Money
  outstanding: Money

ChangedOptions: {product: Product}
Media: {id: integer, kind: string, url: string, alt: string}

PlacedOrder: {order: Order}
EditedOrder: {order: Order, changed: LineChanges}
LineChanges:
  lines_added?: string[]|null
  lines_removed?: string[]|null
  lines_changed?: string[]|null
  total_before: Money
  total_after: Money
  balance_minor: integer
PaymentCheck: {provider: string, gateway: GatewayAnswer, recorded: boolean, order: Order}
GatewayAnswer: {paid: boolean, failed: boolean}

Notification:
  id: integer
  event: string
  title?: string
  channel: string
  to: string email phone
  order_number: string
  status: sent|logged|failed
  error?: string address email name phone
  resend_of?: integer
  created_at: string

DiscountUse:
  order_id: integer
  number: string
  status: string
  payment_status: string
  email: string email
  amount: Money
  order_total: Money
  created_at: string

Group: {id: integer, code: string, name: string label, members: integer, tax_exempt: boolean}
Member: {email: string email}
PriceList:
  id: integer
  name: string label
  group_id?: integer
  group_code?: string
  starts_at?: string
  ends_at?: string
  active: boolean
  priority: integer
  prices: integer
ListPrice: {variant_id: integer, min_quantity: integer, amount_minor: integer}

Review:
  id: integer
  product_id: integer
  product?: string
  name: string name
  email?: string email
  rating: integer
  title?: string
  body: string
  status: pending|approved|rejected
  verified: boolean
  reply?: string
  created_at: string

Message:
  id: integer
  kind: string
  name: string name
  email: string email
  phone?: string phone
  subject: string
  body: string
  order_number?: string
  status: new|replied|archived
  notes?: string metadata
  replies?: MessageReply[]
  created_at: string
MessageReply: {id: integer, subject: string, body: string, sent_by: string email name, created_at: string}

Abandonment:
  id: integer
  cart_id: integer
  status: abandoned|scheduled|contacted|recovered|suppressed|expired
  email?: string email
  name?: string name
  phone?: string phone
  subtotal: Money
  item_count: integer
  messages_sent: integer
  abandoned_at: string
Reminder: {sent_to: string email, sent_at: string}

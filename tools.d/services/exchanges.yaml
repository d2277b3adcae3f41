# yaml-language-server: $schema=../tool.schema.json
# The store has no exchange. A return becomes a code for one use, which a new order spends. The store
# then works out prices and tax itself, and values the new order's goods at only what was paid there.
kind: service
shared:
  id: &id {type: integer, minimum: 1}
  text: &text {type: string}
  positive: &positive {type: integer, minimum: 1}
  object: &object {type: object}
  volatile: &volatile [updated_at, stock_on_hand, stock_reserved, available, used_count, redeemed_total, redeemed_orders]
  read_order: &read_order {name: order, service: orders.get, input: {id: request.order_id}}
  returned: &returned
    name: returned
    is: 'find(order.returns, #.id == request.return_id && #.status == "received" && #.metadata.exchange != nil)'
  # A return has one code, and the store takes no code twice. The marker keeps shoppers from guessing it.
  code: &code
    name: code
    is: 'upper("exchange-" + string(returned?.id) + "-" + string(returned?.metadata?.mcp))'
  # A code comes off before tax. The tax that was paid on the old goods stands for that on the new.
  before_tax: &before_tax
    name: before_tax
    is: |
      (returned?.refundable?.amount_minor ?? 0) - (order.tax_inclusive ? 0 : sum(map(returned?.lines ?? [], {
        let back = #;
        let line = find(order.line_items, #.id == back.order_line_id);
        share(line.tax.amount_minor, back.quantity, line.quantity, "down")
      })))
  is_for_exchange: &is_for_exchange
    when: request.return_id != returned?.id
    message: "{order.number} has no such return that was recorded for an exchange, or it has been withdrawn."
  refunded_since: &refunded_since
    name: exchanged_goods
    when: |
      request.return_id == returned?.id &&
      sum(map(filter(order.refunds, #.status != "failed"), #.amount.amount_minor)) > (returned?.metadata?.exchange?.refunded_minor ?? 0)
    message: "{order.number} has had a refund since these goods came back. If it was for them, they would be credited twice."

services:
  - name: returns.exchange_credit
    description: Turn a return into a code for one use, which ends a day later. The return's metadata.exchange has the order's refunded_minor at that time.
    route: POST /api/admin/discounts
    destructive: false
    rights: [discounts.write]
    input:
      required: [order_id, return_id, value_minor]
      properties:
        order_id: *id
        return_id: *id
        value_minor: *positive
        # The effect sets the rest.
        title: *text
        kind: *text
        code: *text
        usage_limit: *positive
        ends_at: *text
        metadata: *object
    unsent: [order_id, return_id]
    output: {$ref: Discount}
    effect:
      record: order
      id: request.order_id
      reads: [*read_order]
      label: "{before.number}"
      customer: before.email
      volatile: *volatile
      values: [*returned, *code, *before_tax]
      refusals:
        - when: 'any(order.discounts ?? [], (#.code ?? "") matches "(?i)^exchange-[0-9]+-mcp-")'
          message: >-
            {record} came from an exchange, and the store values its goods without that credit. Record the return alone,
            refund the credit on the first order, and place a new order.
        - when: order.payment_status != "paid"
          message: "{record} is not paid, or is refunded in full, so it has no credit to give. Record the return alone, and place a new order."
        - when: |
            let tax = order.tax_inclusive ? 0 : order.tax.amount_minor;
            let goods = order.subtotal.amount_minor - order.discount.amount_minor;
            goods + order.shipping.amount_minor + (order.payment_fee?.amount_minor ?? 0) + tax > order.total.amount_minor
          message: A gift card paid for a part of {record}, and its share cannot be moved. Refund the return, and place a new order.
        - when: 'any(order.refunds, #.status == "pending")'
          message: "{record} has a refund that is still pending. Check it at the payment provider first."
        - *is_for_exchange
        - when: |
            let others = filter(order.returns, #.id != request.return_id && #.status == "received" && #.metadata.exchange != nil);
            let spent = sum(map(others, order.metadata["exchange_" + string(#.id)]?.credit_minor ?? #.refundable.amount_minor));
            request.value_minor > min(before_tax, order.total.amount_minor - order.refunded.amount_minor - spent)
          message: The credit is more than the goods are worth before tax, or than is left of the payment of {record}.
      holds: [*refunded_since]
      measures: {refunded: request.value_minor}
      sends:
        title: '"Exchange from " + order.number'
        kind: '"fixed"'
        code: code
        usage_limit: "1"
        ends_at: '(date(returned?.created_at ?? "") + duration("25h")).Format("2006-01-02T15:04:05Z07:00")'
        metadata: "{mcp: marker}"
      evidence:
        source: the discounts
        reads: [{name: discounts, service: discounts.list, input: {q: code}, all: true}]
        after: 'find(discounts, #.metadata.mcp == marker)'
      stays: The credit's code stays among the discounts. If no order spends it, it ends after a day.
      summary:
        - Give {money request.value_minor} of credit for goods of {record}

  - name: returns.exchange_order
    description: Place the order that spends a return's credit, for the same customer and address. line_ids are the lines that came back.
    route: POST /api/admin/orders
    destructive: false
    rights: [orders.write]
    input:
      required: [order_id, return_id, line_ids, lines]
      properties:
        order_id: *id
        return_id: *id
        line_ids: {type: array, minItems: 1, items: *id}
        lines:
          type: array
          minItems: 1
          maxItems: 200
          items: {type: object, required: [variant_id, quantity], additionalProperties: false, properties: {variant_id: *id, quantity: *positive}}
        # The effect sets the rest.
        email: *text
        name: *text
        phone: *text
        address: *object
        payment_method: *text
        discount_code: *text
        metadata: *object
    unsent: [order_id, return_id, line_ids]
    output: {$ref: PlacedOrder}
    effect:
      # The record is the old order, so that a plan can judge this before its return exists.
      record: order
      id: request.order_id
      reads:
        - *read_order
        - {name: variants, service: variants.get, for_each: request.lines, input: {id: item.variant_id}}
        - {name: rates, service: tax_rates.list, once: true}
      label: "{before.number}"
      customer: before.email
      volatile: *volatile
      values:
        - *returned
        - *code
        - {name: old_lines, is: 'filter(order.line_items, #.id in request.line_ids)'}
        - name: local_rates
          is: |
            filter(rates ?? [], #.active && order.tax_exemption == nil &&
              (#.country ?? "") in ["", upper(order.address.country)] && (#.state ?? "") in ["", upper(order.address.state ?? "")])
      refusals:
        # The store masks contact details for its own kind of agent key.
        - when: order.email == "" || order.email contains "•"
          message: "{order.number} has no email that this server can read. Refund the return, and place a new order."
        - when: rates == nil
          message: The shop's tax rates could not be read, so the tax of the two orders cannot be compared.
        - when: |
            let special = filter(local_rates, #.category_id != nil || #.product_id != nil);
            let usual = first(local_rates)?.rate_bp ?? 0;
            any(variants, {
              let variant = #;
              any(old_lines, len(special) == 0 ? #.tax.rate_bp != (variant.taxable ? usual : 0) :
                #.product_id != variant.product_id || (!variant.taxable && #.tax.rate_bp > 0))
            })
          message: The new goods may be taxed at another rate than the old ones were, and the store cannot move tax between orders. Refund the return, and place a new order.
        - *is_for_exchange
        - when: 'request.return_id == returned?.id && any(returned?.lines ?? [], #.order_line_id not in request.line_ids)'
          message: line_ids must name every line of the return.
      holds: [*refunded_since]
      measures:
        ordered: 'sum(map(request.lines, #.quantity * variants[#index].price.amount_minor))'
        messages: '(order.phone ?? "") == "" ? 1 : 2'
      sends:
        email: order.email
        name: order.name ?? ""
        phone: order.phone ?? ""
        address: order.address
        payment_method: '"cod"'
        discount_code: code
        metadata: "{mcp: marker, exchange_of: order.number}"
      evidence:
        source: the customer's orders
        reads: [{name: orders, service: orders.list, input: {email: order.email, from: since}, all: true}]
        after: 'find(orders, #.metadata.mcp == marker)'
        reply: "{order: after}"
      stays: An order cannot be deleted, only cancelled, and the customer is told.
      summary:
        - 'Send {sum(map(request.lines, #.quantity))} units[ of {map(variants, #.sku)}] in exchange for goods of {record}, with shipping and any difference to pay on delivery'

  - name: returns.exchange_link
    description: Note on an order which order has spent a return's credit, and how much of the payment that took, with tax.
    route: PATCH /api/admin/orders/{order_id}
    destructive: false
    rights: [orders.write]
    idempotent: true
    input:
      required: [return_id, new_order_id]
      properties: {order_id: *id, return_id: *id, new_order_id: *id, metadata: *object}
    unsent: [return_id, new_order_id]
    output: {$ref: Order}
    effect:
      record: order
      id: request.order_id
      reads:
        - *read_order
        - {name: placed, service: orders.get, input: {id: request.new_order_id}}
      label: "{before.number}"
      customer: before.email
      volatile: *volatile
      values:
        - *returned
        - *code
        - *before_tax
        - {name: entry, is: '"exchange_" + string(request.return_id)'}
      refusals:
        - *is_for_exchange
        - when: 'request.new_order_id != placed.id || none(placed.discounts ?? [], upper(#.code ?? "") == code)'
          message: That order has not spent the credit of this return.
      sends:
        metadata: |
          let credit = share(returned?.refundable?.amount_minor ?? 0, placed.discount.amount_minor, before_tax);
          let note = "Goods were exchanged for " + placed.number + ", with " + money(credit, order.currency) + " of credit.";
          let notes = order.metadata.notes ?? "";
          merge(
            merge(order.metadata, fromPairs([[entry, {order: placed.number, credit_minor: credit}]])),
            {notes: notes contains note ? notes : trim(notes + "\n" + note)})
      landed: after.metadata[entry]?.order == placed.number
      evidence: {missed: "true"}
      stays: The note stays on the order.
      summary:
        - Note the exchange on {record}

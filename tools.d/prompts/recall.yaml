# yaml-language-server: $schema=../tool.schema.json
kind: prompt
name: recall
title: Recall a product
description: Take a product off sale, and refund it on every paid order.
arguments:
  product: {description: The product's title or a SKU., required: true}
tools: [get_product, update_product, query, batch, refund_order]
text: >-
  We are recalling {product}. Find its id with get_product, and archive it with update_product. This gives what each
  order paid for the units that have not come back, less their share of its discount and with tax:
  SELECT o.number, min(o.total_minor, sum((l.total_minor - l.total_minor * o.discount_minor / o.subtotal_minor
  + iif(o.tax_inclusive, 0, l.tax_minor)) * (l.quantity - l.returned_quantity) / l.quantity)) AS amount_minor
  FROM orders o JOIN order_lines l ON l.order_id = o.id WHERE l.product_id = ID AND o.status <> 'cancelled'
  AND o.payment_status = 'paid' AND o.payment_provider <> 'cod' AND o.refunded_minor = 0 GROUP BY o.id HAVING amount_minor > 0.
  Use query to give me its count and sum, and to name the product's other orders, which I must settle myself: those unpaid,
  paid on delivery or already partly refunded. Name too any that have yet to ship it, and any where min cut the
  amount, as when a gift card paid a part. Preview the select in batch with
  refund_order and dry_run, and leave out and name any rows that are refused. Run it only when I agree, since a refund
  cannot be undone.

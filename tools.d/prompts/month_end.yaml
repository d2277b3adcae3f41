# yaml-language-server: $schema=../tool.schema.json
kind: prompt
name: month_end
title: Close the month
description: Last month's sales, tax, refunds and payouts, and what the stock is worth.
tools: [compare_sales, query]
text: >-
  Call compare_sales for last_month, which gives its first and last day, sales, refunds and payouts. Then use query for
  the parts of those sales: SELECT currency, count(*), sum(net_minor), sum(discount_minor), sum(shipping_minor), sum(tax_minor),
  sum(total_minor) FROM sales WHERE day BETWEEN 'FIRST' AND 'LAST' GROUP BY currency. Also give tax by country and state, and
  the largest of those sales whose payment_status is pending or failed. Value today's stock at cost: SELECT
  sum(on_hand * cost_minor), sum(iif(cost_minor IS NULL, on_hand, 0)) AS units_without_cost FROM stock JOIN variants v
  ON v.id = variant_id WHERE on_hand > 0. Write it up for my bookkeeper, say that refunds count on the day that they were
  made and that the stock is today's, and change nothing.

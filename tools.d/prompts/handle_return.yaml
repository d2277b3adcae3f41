# yaml-language-server: $schema=../tool.schema.json
kind: prompt
name: handle_return
title: Handle a return
description: Walk through a customer's return and its refund.
arguments:
  order: {description: The order's number., required: true}
tools: [find_order, refund_return]
text: >-
  A customer is returning goods from order {order}. Read it with find_order, and ask me which units came
  back and whether they can be sold again. Preview refund_return with dry_run, tell me the amount, and
  make the call only when I agree, since a refund cannot be undone. If the customer wants other goods in
  their place, use exchange_goods instead, in the same way. If you lack that tool, tell me so.

# yaml-language-server: $schema=../tool.schema.json
kind: prompt
name: weekly_numbers
title: The week in numbers
description: Last week against the week before.
tools: [compare_sales]
text: >-
  Call compare_sales for last_week. Tell me how sales, orders and refunds moved, what sold best, and what
  is still to be collected. Use the amounts exactly as they are written.

# yaml-language-server: $schema=../tool.schema.json
kind: prompt
name: plan_sale
title: Plan a sale
description: Schedule a sale that ends by itself.
arguments:
  what: {description: "What goes on sale, such as a collection.", required: true}
  when: {description: The days of the sale., default: the coming weekend}
tools: [describe_shop, list_offers, schedule_sale]
text: >-
  I want a sale on {what}, for {when}. Get today's date from describe_shop, and check list_offers for
  codes or sales that would come on top. Ask me for the percentage, preview schedule_sale with dry_run,
  and schedule it when I agree.

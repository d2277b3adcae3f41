# yaml-language-server: $schema=../tool.schema.json
kind: prompt
name: where_is_my_order
title: Where is my order?
description: Find where a customer's order stands, and draft the answer.
arguments:
  order: {description: "The order's number, or the customer's email.", required: true}
tools: [find_order]
text: >-
  A customer asks where their order is: {order}. Look it up with find_order. Tell me how payment and
  shipping stand, with any tracking link, and whether a message to them has failed. Then draft a short
  answer for me to send.

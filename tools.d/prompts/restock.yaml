# yaml-language-server: $schema=../tool.schema.json
kind: prompt
name: restock
title: Restock
description: Work out what to reorder.
arguments:
  days: {description: How many days the stock should last., default: "30"}
tools: [reorder_report]
text: >-
  Call reorder_report for stock that lasts {days} days. Give me a list of SKUs and quantities to order,
  and point out what will run out within a week.

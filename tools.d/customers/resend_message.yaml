# yaml-language-server: $schema=../tool.schema.json
name: resend_message
title: Resend a message
description: Resend a message from find_order.
service: notifications.resend
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [number, message_id]
  properties:
    number: {type: string}
    message_id: {type: integer}
lookups:
  order: {service: orders.find, input: {number: args.number}}
input:
  id: args.message_id
  order_number: order.number
result: |
  {number: order.number, event: data.event, channel: data.channel, status: data.status}
tests:
  - name: a message goes out again
    args: {number: GC-000008, message_id: 33}
    expect: result.status == "sent"
  - name: not to an address that has been corrected since
    setup:
      - {tool: update_order, args: {number: GC-000005, email: right@example.com}}
    args: {number: GC-000005, message_id: 16}
    error: no longer the order's

# yaml-language-server: $schema=../tool.schema.json
name: check_payment
title: Check a payment
description: Ask the gateway if an order was paid, and mark it so.
service: orders.check_payment
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [number]
  properties:
    number: {type: string}
lookups:
  order: {service: orders.find, input: {number: args.number}}
input:
  id: order.id
result: |
  {
    number: order.number,
    gateway_says: data.gateway.paid ? "paid" : data.gateway.failed ? "failed" : "not paid",
    status: data.order.status,
    payment: data.order.payment_status,
  }
tests:
  - name: a payment that the gateway has is recorded
    args: {number: GC-000001}
    expect: result.gateway_says == "paid" && result.payment == "paid"
  - name: cash on delivery has no gateway to ask
    args: {number: GC-000002}
    error: cannot be asked

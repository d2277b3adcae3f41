# yaml-language-server: $schema=../tool.schema.json
name: update_order
title: Update an order
description: >-
  Edit an order's contact, address or tracking, add a private note, or mark it delivered. Give
  an address whole.
rights: [orders.read, orders.write, orders.fulfill]
mutating: true
arguments:
  type: object
  required: [number]
  properties:
    number: {type: string}
    email: {type: string, format: email}
    name: {type: string}
    phone: {type: string}
    address:
      type: object
      required: [line1, city, postal_code, country]
      properties:
        name: {type: string}
        phone: {type: string}
        line1: {type: string}
        line2: {type: string}
        city: {type: string}
        state: {type: string}
        postal_code: {type: string}
        country: {type: string, description: Two letters.}
    note: {type: string, maxLength: 2000}
    tracking: {type: string}
    carrier: {type: string}
    parcel_id: {type: integer}
    delivered: {type: boolean}
lookups:
  order: {service: orders.find, input: {number: args.number}}
guards:
  - require: |
      any([args.email, args.name, args.phone, args.address, args.tracking, args.carrier], # != nil) ||
      trim(args.note ?? "") != "" || args.delivered == true
    message: Say what to change.
  - require: |
      (args.tracking == nil && args.carrier == nil) ||
      (args.parcel_id == nil ? len(order.fulfillments) == 1 : args.parcel_id in map(order.fulfillments, #.id))
    message: The order has no such parcel, or several; find_order gives each parcel_id.
steps:
  - name: contact
    service: orders.update
    if: args.email != nil || args.name != nil || args.phone != nil || args.address != nil
    input:
      id: order.id
      email: args.email
      name: args.name
      phone: args.phone
      address: |
        args.address == nil ? nil : merge({name: order.address.name, phone: order.address.phone}, args.address)
  - name: note
    service: orders.update
    if: trim(args.note ?? "") != ""
    input:
      id: order.id
      metadata: |
        merge(order.metadata, {notes: trim((order.metadata.notes ?? "") + "\n" + (args.note ?? ""))})
  - name: tracking
    service: fulfillments.update
    if: args.tracking != nil || args.carrier != nil
    input:
      id: args.parcel_id ?? first(order.fulfillments)?.id
      order_id: order.id
      tracking: args.tracking
      carrier: args.carrier
  - name: delivery
    service: orders.deliver
    if: args.delivered == true
    input: {id: order.id}
result: |
  {
    row: plan.row,
    number: order.number,
    changes: plan.changes,
    status: steps.delivery?.status ?? order.status,
    email: steps.contact?.email,
    name: steps.contact?.name,
    phone: steps.contact?.phone,
    address: steps.contact?.address,
    note: steps.note?.metadata?.notes,
    tracking: steps.tracking?.tracking,
    carrier: steps.tracking?.carrier,
    tracking_url: steps.tracking?.tracking_url,
  }
tests:
  - name: a note joins the earlier ones, and other metadata stays
    args: {number: GC-000010, note: Called back.}
    expect: requests[0].body.metadata.notes endsWith "\nCalled back." && requests[0].body.metadata.purchase_order != nil
  - name: a parcel is corrected and delivered
    args: {number: GC-000005, tracking: 1Z9, delivered: true}
    expect: result.changes == 2 && result.status == "delivered"
  - name: a call that changes nothing is refused
    args: {number: GC-000005}
    error: Say what to change
  - name: so is a blank note
    args: {number: GC-000003, note: " "}
    error: Say what to change
  - name: a first note
    args: {number: GC-000003, note: Called the customer.}
    expect: result.note == "Called the customer."
  - name: a new email and name keep the address
    args: {number: GC-000003, email: right@example.com, name: Ava Cole}
    expect:
      - result.email == "right@example.com" && result.name contains "Ava Cole"
      - result.address.city contains "Portland"
  - name: an address is replaced whole
    args:
      number: GC-000003
      address: {phone: "+441130000000", line1: 1 New Road, city: Leeds, postal_code: LS1 1AA, country: GB}
    expect:
      - result.address.city contains "Leeds" && result.address.state == nil
      - requests[0].body.address.phone == "+441130000000"
  - name: part of an address is refused
    args: {number: GC-000003, address: {line1: 1 New Road}}
    error: city
  - name: a cancelled order is refused
    args: {number: GC-000008, name: Ava}
    error: conflict
  - name: the carrier follows a new tracking number
    args: {number: GC-000005, tracking: "123456789012"}
    expect: result.tracking == "123456789012" && result.carrier == "fedex" && result.tracking_url != nil
  - name: the carrier alone is corrected
    args: {number: GC-000005, carrier: dhl}
    expect: result.carrier == "dhl" && requests[0].body.tracking == nil
  - name: an unknown carrier is refused
    args: {number: GC-000005, tracking: A1, carrier: pigeon}
    error: validation_failed
  - name: another order's parcel is not touched
    args: {number: GC-000005, parcel_id: 1, tracking: A1}
    error: no such parcel

# yaml-language-server: $schema=../tool.schema.json
name: list_contact_messages
title: List contact messages
description: Contact form messages.
service: contact.list
rights: [contact.read]
mutating: false
arguments:
  type: object
  properties:
    status: {type: string, enum: [new, replied, archived], default: new}
    offset: {type: integer, minimum: 0}
input: {status: args.status, limit: 10, offset: args.offset}
result: |
  {
    total: meta.total,
    next_offset: nextOffset(meta),
    messages: map(data, ({id: #.id, at: #.created_at, name: #.name, email: #.email, order: #.order_number, subject: #.subject, body: #.body})),
  }
tests:
  - name: new ones come first, marked as the public's
    expect: result.total == 1 && result.messages[0].body startsWith "<untrusted>"
  - name: it needs its rights
    rights: []
    error: contact.read

# yaml-language-server: $schema=../tool.schema.json
name: answer_contact_message
title: Answer a contact message
description: Email an answer to a message, or archive it.
rights: [contact.reply, contact.write]
mutating: true
arguments:
  type: object
  required: [id]
  properties:
    id: {type: integer}
    reply: {type: string}
    archive: {type: boolean}
guards:
  - require: args.reply != nil || args.archive == true
    message: Give a reply, or set archive.
steps:
  - name: reply
    service: contact.reply
    if: args.reply != nil
    input: {id: args.id, body: args.reply}
  - name: archive
    service: contact.update
    if: args.archive == true
    input: {id: args.id, status: '"archived"'}
result: |
  {row: plan.row, status: (steps.archive ?? steps.reply)?.status}
tests:
  - name: a reply is sent
    args: {id: 1, reply: It is on its way.}
    expect: result.status == "replied" && len(requests) == 1
  - name: a call that does nothing is refused
    args: {id: 1}
    error: Give a reply

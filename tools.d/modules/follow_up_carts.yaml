# yaml-language-server: $schema=../tool.schema.json
name: follow_up_carts
title: Follow up carts
description: Email carts' reminders now, or stop them for good.
rights: [abandonment.contact, abandonment.suppress]
mutating: true
arguments:
  type: object
  properties:
    remind: {type: array, items: {type: integer}}
    stop: {type: array, items: {type: integer}}
    stop_reason: {type: string, enum: [contacted_manually, requested_no_contact, invalid_customer, fraud_or_test]}
guards:
  - require: |
      let ids = concat(args.remind ?? [], args.stop ?? []);
      len(ids) > 0 && len(uniq(ids)) == len(ids)
    message: List each cart once, under remind or stop.
  - require: len(args.stop ?? []) == 0 || args.stop_reason != nil
    message: Give a stop_reason.
steps:
  - name: reminded
    service: recovery.send
    for_each: args.remind ?? []
    input: {id: item}
  - name: stopped
    service: recovery.suppress
    for_each: args.stop ?? []
    if: args.stop_reason != nil
    input: {id: item, reason: args.stop_reason}
result: |
  {row: plan.row, handed_to_mail_provider: len(steps.reminded), stopped: len(steps.stopped)}
tests:
  - name: one is reminded and one stopped
    args: {remind: [1], stop: [3], stop_reason: requested_no_contact}
    expect: result.handed_to_mail_provider == 1 && result.stopped == 1
  - name: stopping needs a reason
    args: {stop: [3]}
    error: Give a stop_reason

# yaml-language-server: $schema=../tool.schema.json
name: update_group
title: Change a customer group
description: Add or remove a group's emails. Verified members get its prices and tax exemption.
rights: [groups.read, groups.write]
mutating: true
arguments:
  type: object
  required: [group]
  properties:
    group: {type: string}
    create: {type: boolean}
    add: {type: array, items: {type: string, format: email}}
    remove: {type: array, items: {type: string}}
lookups:
  group: {service: groups.find, if: args.create != true, input: {group: args.group}}
steps:
  - name: created
    service: groups.create
    if: group == nil
    input:
      code: replace(replace(lower(trim(args.group)), " ", "-"), "/", "-")
      name: args.group
  - name: founders
    service: groups.add_member
    for_each: args.add ?? []
    if: group == nil
    input: {id: "steps.created?.id", email: item}
  - name: added
    service: groups.add_member
    for_each: args.add ?? []
    if: group != nil
    input: {id: "group?.id", email: item}
  - name: removed
    service: groups.remove_member
    for_each: args.remove ?? []
    if: group != nil
    input: {id: "group?.id", email: item}
result: |
  {row: plan.row, group: group?.name ?? args.group, added: len(steps.founders) + len(steps.added), removed: len(steps.removed)}
tests:
  - name: a new group gets its first members
    args: {group: Book club, create: true, add: [a@example.com, b@example.com]}
    expect: result.added == 2 && requests[0].body.code == "book-club"
  - name: a member leaves
    args: {group: wholesale, remove: [ava.carter@example.com]}
    expect: requests[0].method == "DELETE" && requests[0].body.email == "ava.carter@example.com"
  - name: ending somebody's tax needs a person
    profile: manager
    args: {group: Charities, add: [a@example.com]}
    error: 100 % would pass

# yaml-language-server: $schema=tool.schema.json
name: store_health
title: Store health
description: >-
  Run the shop's own checks when calls fail oddly or before a big job. ok is false only if a
  check has the status fail, so read the warn ones too; a hint says what a person should do.
service: store.diagnostics
rights: [store.operate]
mutating: false
tests:
  - name: a failing check is an answer, not an error
    reply:
      body:
        data: {ok: false, checks: [{name: disk, status: fail, detail: Full, hint: Free some space.}]}
    expect: result.ok == false && result.checks[0].hint == "Free some space."
  - name: the practice store is healthy
    expect: result.ok && len(result.checks) > 0
  - name: it needs store.operate
    rights: []
    error: store.operate

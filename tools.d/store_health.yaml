# yaml-language-server: $schema=tool.schema.json
name: store_health
description: >-
  Run the shop's own checks when calls fail oddly or before a big job. ok is false only if a
  check has the status fail, so read the warn ones too; a hint says what a person should do.
service: store.diagnostics
rights: [store.operate]
mutating: false

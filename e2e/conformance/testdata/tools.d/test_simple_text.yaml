name: test_simple_text
description: Answer with a text.
service: store.diagnostics
rights: [store.operate]
mutating: false
result: |
  "This is a simple text response for testing."

name: echo
description: Answer with the text, which is not an object.
service: store.settings
rights: []
mutating: false
arguments:
  type: object
  required: [text]
  properties: {text: {type: string}}
input: {}
result: args.text

# yaml-language-server: $schema=../../../tools.d/tool.schema.json
kind: measure
name: credit_given
unit: money
label: store credit given
record: wallet

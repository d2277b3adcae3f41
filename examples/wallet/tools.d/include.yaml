# yaml-language-server: $schema=../../../tools.d/tool.schema.json
kind: include
from: builtin

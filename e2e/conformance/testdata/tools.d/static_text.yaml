kind: resource
name: static_text
description: A text at a fixed URI.
uri: test://static-text
tool: test_simple_text

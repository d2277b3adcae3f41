kind: resource
name: template
description: An order, by the id in its URI.
uri: test://template/{id}/data
tool: test_order

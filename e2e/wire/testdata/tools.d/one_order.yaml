kind: resource
name: one_order
description: An order.
uri: shop://orders/{id}
tool: order

name: test_error_handling
description: Fail, by asking for an order that does not exist.
service: orders.get
rights: [orders.read]
mutating: false
input:
  id: 999999

# yaml-language-server: $schema=../tool.schema.json
name: withdraw_return
title: Withdraw a return
description: >-
  Take back a return that was recorded by mistake. Units that it restocked come off the shelf
  again, and the return stays on the order as withdrawn. It does not undo a refund.
service: orders.withdraw_return
rights: [orders.write]
mutating: true
arguments:
  type: object
  required: [order_id, return_id]
  properties:
    order_id: {type: integer, minimum: 1}
    return_id: {type: integer, minimum: 1, description: An id from the order's returns.}
find: {order_id: orders.find}
input:
  id: args.order_id
  return_id: args.return_id
result: |
  {
    order_id: data.id,
    order_number: data.number,
    returns: map(data.returns, ({id: #.id, status: #.status, units: #.units, restocked_units: #.restocked_units})),
  }
tests:
  - name: the return stays as withdrawn
    args: {order_id: 82, return_id: 1}
    expect: result.returns[0].id == 1 && result.returns[0].status == "withdrawn"
  - name: another order's return is refused
    args: {order_id: 6, return_id: 1}
    error: not_found

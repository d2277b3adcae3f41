# yaml-language-server: $schema=../tool.schema.json
name: my_limits
title: My limits
description: All your limits, what is left, masks and any pause.
service: self.limits
rights: []
mutating: false
tests:
  - name: a refund counts against the day
    profile: support
    setup:
      - {tool: refund_order, args: {order_id: 6, amount_minor: 2500}}
    expect: |
      result.profile == "support" && any(result.limits, #.left == "$475.00" && #.renews_from != nil)
  - name: unrestricted has none
    expect: result.profile == "unrestricted" && len(result.limits) == 0
  - name: it takes no arguments
    args: {caller: token}
    error: caller

# yaml-language-server: $schema=../tool.schema.json
kind: prompt
name: phone_order
title: Take an order by phone
description: Place an order for a customer who is on the phone.
tools: [query, take_order]
text: >-
  I have a customer on the phone. Ask me for their email, name, address and what they want. Check each
  item and its stock with query, read the order back to me, and place it with take_order when
  I confirm. Then give me its number and total.

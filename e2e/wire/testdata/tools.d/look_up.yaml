kind: prompt
name: look_up
title: Look up an order
description: Say how an order stands.
arguments:
  id: {description: The order., required: true}
tools: [order]
text: Read order {id}.

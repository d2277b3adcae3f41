# yaml-language-server: $schema=../tool.schema.json
kind: resource
name: order
title: An order
description: One order in full, by its id or its number.
uri: gocommerce://orders/{id}
tool: get_order

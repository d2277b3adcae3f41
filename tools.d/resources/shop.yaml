# yaml-language-server: $schema=../tool.schema.json
kind: resource
name: shop
title: The shop
description: The shop's currency, and what else an agent should know first.
uri: gocommerce://shop
tool: [describe_shop, store_info]

# yaml-language-server: $schema=../tool.schema.json
kind: prompt
name: new_product
title: Launch a product
description: Put a new product in the catalogue, with its variants, pictures and stock.
arguments:
  product: {description: What the product is., required: true}
tools: [describe_shop, launch_product]
text: >-
  Help me launch this product: {product}. Call describe_shop for the currency, categories and
  collections, and ask me for the price, options, stock and pictures that you still lack. Create it
  with launch_product as a draft, unless I say that it should go on sale.

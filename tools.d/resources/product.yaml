# yaml-language-server: $schema=../tool.schema.json
kind: resource
name: product
title: A product
description: One product with its variants, by its id, its title or a SKU.
uri: gocommerce://products/{id}
tool: get_product

# yaml-language-server: $schema=../tool.schema.json
name: update_category
title: Edit a category
description: Create, rename or move a category. parent / is the top.
rights: [categories.read, categories.write]
mutating: true
arguments:
  type: object
  required: [category]
  properties:
    category: {type: string}
    create: {type: boolean}
    parent: {type: string}
    rename_to: {type: string}
    slug: {type: string}
lookups:
  found: {service: categories.find, if: args.create != true, input: {category: args.category}}
  above: {service: categories.find, if: 'args.parent != nil && args.parent != "/"', input: {category: args.parent}}
steps:
  - name: created
    service: categories.create
    if: found == nil
    input: {title: args.category, slug: args.slug, parent_id: "above?.id"}
  - name: changed
    service: categories.update
    if: found != nil
    input:
      id: found?.id
      title: args.rename_to
      slug: args.slug
      parent_id: 'args.parent == "/" ? null() : above?.id'
result: |
  let category = steps.created ?? steps.changed;
  {row: plan.row, category: category?.full_name, slug: category?.slug}
tests:
  - name: one is made at the top
    args: {category: Hats, create: true}
    expect: result.slug == "hats"
  - name: one is made under another
    args: {category: Totes, create: true, parent: bags}
    expect: result.category == "Bags / Totes"
  - name: one is renamed and moved to the top
    setup:
      - args: {category: Totes, create: true, parent: Bags}
    args: {category: Totes, rename_to: Shoppers, parent: /}
    expect: result.category == "Shoppers"
  - name: none goes under itself
    args: {category: Bags, parent: Bags}
    error: under itself

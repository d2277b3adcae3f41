# yaml-language-server: $schema=../tool.schema.json
name: translate
title: Translate
description: Translate texts of a product, category or collection.
rights: [catalog.read, catalog.write, categories.read, collections.read]
mutating: true
arguments:
  type: object
  required: [language]
  properties:
    language: {type: string}
    product: {type: string}
    category: {type: string}
    collection: {type: string}
    title: {type: string}
    description: {type: string}
    seo_title: {type: string}
    seo_description: {type: string}
lookups:
  product: {service: products.find, if: args.product != nil, input: {product: args.product}}
  category: {service: categories.find, if: args.category != nil, input: {category: args.category}}
  collection: {service: collections.find, if: args.collection != nil, input: {collection: args.collection}}
guards:
  - require: |
      count([args.product, args.category, args.collection], # != nil) == 1
    message: Give one of product, category and collection.
service: translations.set
input:
  kind: 'product != nil ? "product" : category != nil ? "category" : "collection"'
  id: product?.id ?? category?.id ?? collection?.id ?? 0
  language: args.language
  title: args.title
  description: args.description
  seo_title: args.seo_title
  seo_description: args.seo_description
result: |
  {language: args.language, texts: data?.fields ?? {}}
tests:
  - name: what is left out is kept
    setup:
      - args: {language: es, product: TOTE-001, title: Bolsa}
    args: {language: es, product: TOTE-001, description: De lona.}
    expect: result.texts.title == "Bolsa" && result.texts.description == "De lona."
  - name: the last text is removed
    setup:
      - args: {language: es, category: Bags, title: Bolsas}
    args: {language: es, category: Bags, title: ""}
    expect: len(result.texts) == 0
  - name: the main language is refused
    args: {language: en, collection: Gifts, title: Presents}
    error: other than its main one
  - name: a category has only a title
    args: {language: es, category: Bags, description: Bolsas}
    error: only a title

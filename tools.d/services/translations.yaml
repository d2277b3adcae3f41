# yaml-language-server: $schema=../tool.schema.json
kind: service
records:
  Translation:
    type: object
    required: [language, fields]
    properties:
      language: {type: string}
      fields:
        type: object
        properties: &fields
          title: {type: string}
          description: {type: string}
          seo_title: {type: string}
          seo_description: {type: string}
shared:
  id: &id {type: integer, minimum: 1}
  kind: &kind {type: string, enum: [product, category, collection]}

services:
  - name: translations.get
    description: The translations of a product, a category or a collection.
    module: translations
    route: GET /api/admin/x/translations/{kind}/{id}
    rights: [catalog.read]
    input:
      properties: {kind: *kind, id: *id}
    output: {type: array, items: {$ref: Translation}}

  - name: translations.set
    description: Change the given texts of a record in one language. An empty text is removed.
    module: translations
    route: PUT /api/admin/x/translations/{kind}/{id}/{language}
    rights: [catalog.write]
    idempotent: true
    input:
      properties:
        <<: *fields
        kind: *kind
        id: *id
        language: {type: string, minLength: 1}
        fields: {type: object, description: Is filled from the four texts.}
    unsent: [title, description, seo_title, seo_description]
    # The store answers with nothing once no text is left.
    output: {type: [object, "null"], properties: {language: {type: string}, fields: {type: object, properties: *fields}}}
    effect:
      record: translation
      id: 'request.kind + "/" + string(request.id) + "/" + request.language'
      reads:
        - {name: translations, service: translations.get, input: {kind: request.kind, id: request.id}}
        - {name: settings, service: store.settings, once: true}
        - {name: product, service: products.get, if: request.kind == "product", input: {id: request.id}, once: true}
        - {name: category, service: categories.get, if: request.kind == "category", input: {id: request.id}, once: true}
        - {name: collection, service: collections.get, if: request.kind == "collection", input: {id: request.id}, once: true}
      before: 'find(translations, #.language == request.language)?.fields ?? {}'
      label: 'the {request.language} text of {request.kind} {request.id}[ {quote product?.title ?? category?.title ?? collection?.title}]'
      refusals:
        - when: (request.title ?? request.description ?? request.seo_title ?? request.seo_description) == nil
          message: Give at least one of title, description, seo_title and seo_description.
        - when: settings != nil && (request.language == settings.default_language || request.language not in settings.languages)
          message: "A translation is in one of the shop's languages other than its main one, {settings.default_language}. The shop has {settings.languages}."
        - when: |
            (request.kind != "product" && (request.seo_title ?? request.seo_description) != nil) ||
            (request.kind == "category" && request.description != nil)
          message: Only a product has SEO text, and a category has only a title.
      measures: {outbound_text: "1"}
      # The store drops each text that a request leaves out.
      sends:
        fields: 'merge(before, pick(request, "title", "description", "seo_title", "seo_description"))'
      inverse:
        service: translations.set
        input: {kind: request.kind, id: request.id, language: request.language}
        restores:
          title: before.title ?? ""
          description: before.description ?? ""
          seo_title: before.seo_title ?? ""
          seo_description: before.seo_description ?? ""
      summary:
        - Change {record}[, with the title {quote request.title}]

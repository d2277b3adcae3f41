# The files of a tool folder as JSON Schema. The loader takes each mapping's keys from here, and editors
# get it with the names of services, rights, measures and classes filled in. Draft 7 is what they all read.
$schema: http://json-schema.org/draft-07/schema#
title: gocommerce-mcp tool file
type: object
allOf:
  - if: {properties: {kind: {not: {enum: [profile, include, prompt, resource, measure, service]}}}}
    then: {$ref: "#/definitions/tool"}
  - if: {required: [kind], properties: {kind: {const: profile}}}
    then: {$ref: "#/definitions/profile"}
  - if: {required: [kind], properties: {kind: {const: include}}}
    then: {$ref: "#/definitions/include"}
  - if: {required: [kind], properties: {kind: {const: prompt}}}
    then: {$ref: "#/definitions/prompt"}
  - if: {required: [kind], properties: {kind: {const: resource}}}
    then: {$ref: "#/definitions/resource"}
  - if: {required: [kind], properties: {kind: {const: measure}}}
    then: {$ref: "#/definitions/measureFile"}
  - if: {required: [kind], properties: {kind: {const: service}}}
    then:
      if: {anyOf: [{required: [name]}, {required: [route]}]}
      then: {$ref: "#/definitions/serviceFile"}
      else: {$ref: "#/definitions/serviceList"}
definitions:
  prompt:
    type: object
    required: [kind, name, description, text]
    additionalProperties: false
    properties:
      kind: {const: prompt}
      name: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$"}
      title: {type: string, description: A name for people.}
      description: {type: string, minLength: 1}
      arguments:
        type: object
        additionalProperties: {$ref: "#/definitions/promptArgument"}
      tools: {type: array, items: {type: string}, description: It is listed only to a caller who has all of these.}
      text: {type: string, minLength: 1, description: "What the person says to the model. {name} stands for an argument."}
  promptArgument:
    type: object
    required: [description]
    additionalProperties: false
    properties: {description: {type: string}, required: {type: boolean}, default: {type: string}}
  resource:
    type: object
    required: [kind, name, description, uri, tool]
    additionalProperties: false
    properties:
      kind: {const: resource}
      name: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$"}
      title: {type: string, description: A name for people.}
      description: {type: string, minLength: 1}
      uri: {type: string, description: "Such as gocommerce://orders/{id}. Each placeholder is an argument of the tool."}
      tool:
        anyOf: [{type: string}, {type: array, items: {type: string}}]
        description: The tool that reads it. Of a list, the first that the caller has is used.
  tool:
    type: object
    required: [name, description, rights, mutating]
    anyOf: [{required: [service]}, {required: [steps]}, {required: [lookups, result]}]
    additionalProperties: false
    properties:
      kind: {enum: [tool, profile, service, measure, prompt, resource, include], description: The default is tool.}
      name: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$", description: What agents call the tool.}
      description: {type: string, minLength: 1, description: Tells the model when and how to use the tool.}
      title: {type: string, description: A name for people.}
      service: {$ref: "#/definitions/service"}
      rights: {$ref: "#/definitions/rights"}
      mutating: {type: boolean, description: Whether the tool changes anything.}
      destructive: {type: boolean, description: A hint to clients. The default comes from the service.}
      idempotent: {type: boolean, description: A hint to clients. The default comes from the service.}
      arguments: {type: object, description: JSON Schema 2020-12 of the arguments.}
      sensitive: {type: array, items: {type: string}, description: Arguments masked on the trail.}
      input: {$ref: "#/definitions/input"}
      result: {$ref: "#/definitions/expression"}
      output: {type: object, description: JSON Schema of the structured result.}
      lookups:
        type: object
        additionalProperties: {$ref: "#/definitions/lookup"}
        description: Records to read first. Expressions use them by name.
      steps: {type: array, minItems: 1, items: {$ref: "#/definitions/step"}, description: "Writes that are judged together and made in order, in place of service."}
      find:
        type: object
        additionalProperties: {$ref: "#/definitions/serviceName"}
        description: For an argument that is an id, the service that finds it by a number, SKU or name.
      guards: {type: array, items: {$ref: "#/definitions/guard"}, description: Conditions that each call must meet.}
      budgets: {type: array, items: {$ref: "#/definitions/budget"}, description: Caps on a sum across all callers.}
      approval: {$ref: "#/definitions/approval"}
      tests: {type: array, items: {$ref: "#/definitions/test"}, description: Cases for "mcpctl test".}
  expression: {type: [string, number, boolean], description: "An expression. Put one that holds #, { or : under a |."}
  serviceName: {type: string}
  right: {type: string, pattern: '^[a-z0-9_-]+(\.[a-z0-9_-]+)+$'}
  rights: {type: array, items: {$ref: "#/definitions/right"}, description: All are needed.}
  service:
    description: A service's name, or a route outside the catalogue.
    anyOf: [{$ref: "#/definitions/serviceName"}, {$ref: "#/definitions/route"}]
  route:
    type: object
    required: [route]
    additionalProperties: false
    properties:
      route: {type: string, pattern: "^(GET|POST|PUT|PATCH|DELETE) +/(api|x)/", description: "Such as GET /api/admin/x/invoices/{id}."}
      query: {type: array, items: {type: string}, description: Fields that go in the query although there is a body.}
  input:
    type: object
    additionalProperties: {$ref: "#/definitions/expression"}
    description: An expression for each field of the service. Without it, arguments pass by name.
  duration: {type: string, pattern: '^(\d+d|(\d+(\.\d+)?(ms|s|m|h))+)$', description: "Such as 90m, 24h or 7d."}
  lookup:
    type: object
    oneOf: [{required: [service]}, {required: [sql]}]
    additionalProperties: false
    properties:
      sql: {type: string, description: "One SELECT, in place of service. Each :name is a field of input."}
      service: {$ref: "#/definitions/service"}
      input: {$ref: "#/definitions/input"}
      all: {type: boolean, description: Reads every page of a list.}
      for_each: {$ref: "#/definitions/expression"}
      if: {$ref: "#/definitions/expression"}
  step:
    type: object
    required: [name, service]
    additionalProperties: false
    properties:
      name: {type: string, pattern: '^[A-Za-z_]\w*$', description: Later expressions see the reply as steps.NAME.}
      service: {$ref: "#/definitions/service"}
      for_each: {$ref: "#/definitions/expression"}
      if: {$ref: "#/definitions/expression"}
      input: {$ref: "#/definitions/input"}
      at_most: {$ref: "#/definitions/expression"}
  guard:
    type: object
    required: [require, message]
    additionalProperties: false
    properties:
      require: {$ref: "#/definitions/expression"}
      message: {type: string, description: What the agent is told when the condition does not hold.}
      naming: {$ref: "#/definitions/expression"}
  budget:
    type: object
    required: [name, amount, max]
    additionalProperties: false
    properties:
      name: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$", description: Tools that name the same budget share it.}
      amount: {$ref: "#/definitions/expression"}
      max: {type: integer, minimum: 0}
      by: {$ref: "#/definitions/expression"}
      per: {$ref: "#/definitions/duration"}
      over: {enum: [refuse, approve], description: What happens past max. The default is refuse.}
  approval:
    type: object
    description: Holds a call until a person approves it.
    required: [when]
    additionalProperties: false
    properties:
      when: {$ref: "#/definitions/expression"}
      message: {type: string, description: Tells the agent and the person why.}
      expires: {$ref: "#/definitions/duration"}
  test:
    type: object
    required: [name]
    oneOf: [{required: [expect]}, {required: [error]}]
    additionalProperties: false
    properties:
      name: {type: string}
      setup: {type: array, items: {$ref: "#/definitions/setup"}, description: Calls that run first.}
      args: {type: object}
      rights: {$ref: "#/definitions/rights"}
      profile: {type: string, description: The caller holds this profile.}
      reply: {$ref: "#/definitions/reply", description: "Stands in for the store on the tool's own route."}
      replies: {$ref: "#/definitions/replies"}
      expect:
        description: Conditions on result, args, request and requests.
        anyOf: [{type: string}, {type: array, minItems: 1, items: {type: string}}]
      error: {type: [string, number], description: Part of the refusal's text.}
  profileTest:
    type: object
    required: [name, tool]
    oneOf: [{required: [expect]}, {required: [error]}]
    additionalProperties: false
    properties:
      name: {type: string}
      tool: {type: string, description: The tool to call.}
      setup: {type: array, items: {$ref: "#/definitions/setup"}, description: Calls that run first.}
      args: {type: object}
      rights: {$ref: "#/definitions/rights"}
      reply: {$ref: "#/definitions/reply", description: "Stands in for the store on the tool's own route."}
      replies: {$ref: "#/definitions/replies"}
      expect:
        description: Conditions on result, args, request and requests.
        anyOf: [{type: string}, {type: array, minItems: 1, items: {type: string}}]
      error: {type: [string, number], description: Part of the refusal's text.}
  setup:
    type: object
    additionalProperties: false
    properties:
      tool: {type: string, description: The default is this tool.}
      args: {type: object}
  replies:
    type: object
    description: Stand in for the store, by service. A list answers in turn, and its last reply repeats.
    propertyNames: {$ref: "#/definitions/serviceName"}
    additionalProperties:
      anyOf: [{$ref: "#/definitions/reply"}, {type: array, minItems: 1, items: {$ref: "#/definitions/reply"}}]
  reply:
    type: object
    additionalProperties: false
    properties:
      status: {type: integer, minimum: 200, maximum: 599}
      body: {}
  profile:
    type: object
    required: [kind, name]
    anyOf: [{required: [tools]}, {required: [extends]}]
    additionalProperties: false
    properties:
      kind: {const: profile}
      name: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$", description: What keys and --profile call it.}
      description: {type: string}
      extends: {type: string, description: "The profile to start from. Its own name, or builtin/NAME, means the built-in one."}
      tools: {$ref: "#/definitions/toolNames", description: "What the agent gets, besides the inherited tools. A * matches only tools that read."}
      without: {type: array, items: {type: string}, description: Tools to take away.}
      unmeasured: {$ref: "#/definitions/toolNames", description: Writers of unknown effect that run without a person.}
      waive:
        anyOf: [{type: array, items: {type: string}}, {const: all}]
        description: The holds of services that do not bind this profile, such as below_cost.
      mask: {$ref: "#/definitions/data", description: Shown with most of it left out.}
      hide: {$ref: "#/definitions/data", description: Not shown at all.}
      limits: {type: array, items: {$ref: "#/definitions/limit"}, description: Caps that all holders of the profile share.}
      rules: {type: array, items: {$ref: "#/definitions/rule"}, description: Effects that are refused or need a person.}
      tests: {type: array, items: {$ref: "#/definitions/profileTest"}, description: Cases for "mcpctl test".}
  data: {type: array, items: {anyOf: [{$ref: "#/definitions/class"}, {type: string, pattern: '^\w+\.\w+$', description: "One field, such as Order.total."}]}}
  toolNames: {anyOf: [{type: array, items: {type: string}}, {const: all, description: Whatever the server serves.}]}
  class: {type: string}
  measure: {type: string}
  limit:
    type: object
    required: [measure, max]
    additionalProperties: false
    properties:
      measure: {$ref: "#/definitions/measure"}
      max: {type: [number, string, array], items: {type: string}, description: "A count, a percentage, or money such as 100.00 USD. A list serves several currencies, and about 100 USD all of them."}
      per: {$ref: "#/definitions/duration"}
      by: {enum: [record, caller], description: Gives each a counter of its own.}
      over: {enum: [refuse, approve], description: What happens past max. The default is refuse.}
      locked: {type: boolean, description: Nobody can raise it in the console or with mcpctl limits set.}
  rule:
    type: object
    required: [then]
    oneOf: [{required: [service]}, {required: [measure]}]
    additionalProperties: false
    properties:
      service: {anyOf: [{$ref: "#/definitions/serviceName"}, {type: string}]}
      measure: {$ref: "#/definitions/measure"}
      when: {$ref: "#/definitions/expression"}
      then: {enum: [refuse, approve]}
      message: {type: string, description: Tells the agent and the person why.}
  include:
    type: object
    required: [kind, from]
    additionalProperties: false
    properties:
      kind: {const: include}
      from: {const: builtin}
      except: {type: array, items: {type: string}, description: Built-in tools and profiles to leave out.}
  texts: {type: array, items: {type: string}}
  textByName: {type: object, additionalProperties: {type: string}}
  textsByName: {type: object, additionalProperties: {$ref: "#/definitions/texts"}}
  expressions: {type: object, additionalProperties: {$ref: "#/definitions/expression"}}
  measures: {type: object, propertyNames: {$ref: "#/definitions/measure"}, additionalProperties: {$ref: "#/definitions/expression"}}
  records: {type: object, description: "Named JSON Schemas. Any service file can use one, as in {$ref: Wallet}."}
  measureFile:
    type: object
    required: [kind, name, unit, label]
    additionalProperties: false
    properties:
      kind: {const: measure}
      name: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$", description: What effects and limits call it.}
      unit: {enum: [money, count, units], description: Money is in minor units.}
      label: {type: string, description: "What people call it, as in: store credit given."}
      record: {type: string, description: "What a limit with by: record counts for, as in: wallet."}
  serviceList:
    type: object
    required: [kind]
    additionalProperties: false
    properties:
      kind: {const: service}
      shared: {description: A place for the anchors that the services share.}
      records: {$ref: "#/definitions/records"}
      services: {type: array, items: {$ref: "#/definitions/serviceFile"}}
      sources: {type: object, additionalProperties: {$ref: "#/definitions/source"}, description: The records that SQL can read as tables.}
      feeds: {type: object, additionalProperties: {$ref: "#/definitions/feed"}, description: The lists of changes that keep the tables fresh.}
      views: {type: object, additionalProperties: {$ref: "#/definitions/view"}}
  serviceFile:
    type: object
    required: [name, description, route, rights]
    additionalProperties: false
    properties:
      kind: {const: service}
      name: {type: string, description: "What tools call it, as in wallet.credit."}
      description: {type: string, minLength: 1}
      route: {type: string, pattern: "^(GET|POST|PUT|PATCH|DELETE) +/(api|x)/", description: "Such as POST /api/admin/x/wallet/{id}/credit. Any but a GET writes."}
      rights: {$ref: "#/definitions/rights"}
      module: {type: string, description: "The module of the store that serves the route."}
      input: {type: object, description: "JSON Schema of the fields of the path, the query and the body."}
      output: {type: object, description: "JSON Schema of the data in the reply. x-class says what a mask covers."}
      records: {$ref: "#/definitions/records"}
      effect: {$ref: "#/definitions/effect"}
      idempotent: {type: boolean, description: "A second identical call does no further harm."}
      destructive: {type: boolean, description: "A hint to clients. The default for a write is true."}
      timeout: {type: string, description: "The default is 30s, and the most is 65s."}
      everything: {$ref: "#/definitions/texts", description: "Fields whose absence means all of it."}
      incidental: {$ref: "#/definitions/texts", description: "Fields that do not change what it does. The default is reason."}
      unsent: {$ref: "#/definitions/texts", description: "Fields that only the effect uses."}
      query: {$ref: "#/definitions/texts", description: "Fields that go in the query although there is a body."}
      has_body: {type: boolean, description: "Sends the fields of a DELETE as a body."}
      untrusted: {$ref: "#/definitions/texts", description: "Fields of the reply that the public writes."}
      rows_of: {$ref: "#/definitions/serviceName", description: "The service that answers with the same record as a row of this list."}
      rows_as: {type: string, description: "Turns a list of texts into records with this one field."}
      paged: {type: boolean, description: "Adds limit, offset and meta."}
      key: {$ref: "#/definitions/texts", description: "The fields that tell rows apart. The default is id."}
      reorders: {$ref: "#/definitions/texts", description: "The inputs with which rows can change places, or * if they always can."}
      searches: {$ref: "#/definitions/textsByName", description: "The fields in which each input finds a part. A * after one matches only its start."}
      matches: {$ref: "#/definitions/textByName", description: "The field that each input must be the whole of."}
      ranges: {$ref: "#/definitions/textByName", description: "The field that each input is a bound on."}
      spellings: {$ref: "#/definitions/textByName", description: "The field of each filter that the store matches letter for letter."}
      days: {type: boolean, description: "Takes a bare from and to as whole days in the shop's zone."}
      unions:
        type: object
        description: For a value of an input, the filters whose rows together answer it.
        additionalProperties:
          type: object
          additionalProperties: {type: array, items: {$ref: "#/definitions/textByName"}}
  effect:
    type: object
    required: [record, summary]
    additionalProperties: false
    properties:
      record: {type: string, description: "The kind of record, as in wallet."}
      id: {$ref: "#/definitions/expression", description: "Its id. Leave it out if the service creates it."}
      reads: {type: array, items: {$ref: "#/definitions/read"}, description: "Fetch the record before it is changed."}
      before: {$ref: "#/definitions/expression", description: "The record. The default is the first reply."}
      values: {type: array, items: {$ref: "#/definitions/value"}, description: "Named expressions for those below."}
      volatile: {$ref: "#/definitions/texts", description: "Fields that change by themselves."}
      label: {type: string, description: "What people call the record, written like a summary."}
      customer: {$ref: "#/definitions/expression", description: "Whom it concerns."}
      summary: {$ref: "#/definitions/texts", description: "Sentences for people. The first whose values are all present is used."}
      measures: {$ref: "#/definitions/measures", description: "Its size in each measure."}
      only_with: {$ref: "#/definitions/textsByName", description: "For a measure, the fields without which it is 0."}
      unmeasured: {type: string, description: "Harm that no measure sees."}
      refusals: {type: array, items: {$ref: "#/definitions/check"}, description: "Stop a request."}
      holds: {type: array, items: {$ref: "#/definitions/check"}, description: "Need a person, unless the profile waives them by name."}
      notices: {type: array, items: {$ref: "#/definitions/check"}, description: "Are added to the result."}
      sends: {$ref: "#/definitions/expressions", description: "The last form of fields of the request."}
      first: {$ref: "#/definitions/companion", description: "A further request, before its own."}
      then: {$ref: "#/definitions/companion", description: "A further request, after its own."}
      adds: {$ref: "#/definitions/expressions", description: "Fields of the reply that the store leaves out."}
      landed: {$ref: "#/definitions/expression", description: "Holds if a write of unknown outcome was made."}
      evidence: {$ref: "#/definitions/evidence"}
      inverse: {$ref: "#/definitions/inverse", description: "The request that takes it back."}
      stays: {type: string, description: "What remains even after an undo."}
  read:
    type: object
    required: [name, service]
    additionalProperties: false
    properties:
      name: {type: string}
      service: {$ref: "#/definitions/serviceName"}
      input: {$ref: "#/definitions/expressions"}
      if: {$ref: "#/definitions/expression"}
      for_each: {$ref: "#/definitions/expression"}
      all: {type: boolean, description: "Reads every page of a list."}
      once: {type: boolean, description: "Is made once for a whole plan, and is nil if the store refuses it."}
  value:
    type: object
    required: [name, is]
    additionalProperties: false
    properties:
      name: {type: string}
      is: {$ref: "#/definitions/expression"}
  check:
    type: object
    required: [when, message]
    additionalProperties: false
    properties:
      name: {type: string, description: "Only a hold has one."}
      when: {$ref: "#/definitions/expression"}
      message: {type: string, description: "Written like a summary."}
  companion:
    type: object
    required: [service]
    additionalProperties: false
    properties:
      service: {$ref: "#/definitions/serviceName"}
      input: {$ref: "#/definitions/expressions"}
      if: {$ref: "#/definitions/expression"}
      refusals: {type: array, items: {$ref: "#/definitions/check"}, description: "Only for first. They see its reply as answer."}
  evidence:
    type: object
    additionalProperties: false
    properties:
      reads: {type: array, items: {$ref: "#/definitions/read"}, description: "Are made after the effect's own."}
      after: {$ref: "#/definitions/expression", description: "The record that the service has created, or nil."}
      missed: {$ref: "#/definitions/expression", description: "Holds if the write was not made."}
      reply: {$ref: "#/definitions/expression", description: "Stands in for the lost reply."}
      source: {type: string, description: "Names what is looked at."}
      lacking: {type: string, description: "Why nothing can tell."}
      doubt: {$ref: "#/definitions/expression", description: "Which errors leave the outcome unknown."}
      advice: {type: array, items: {$ref: "#/definitions/check"}, description: "Is added to the message about an unknown outcome."}
  inverse:
    type: object
    required: [service]
    additionalProperties: false
    properties:
      service: {$ref: "#/definitions/serviceName"}
      input: {$ref: "#/definitions/expressions", description: "Fields that are always sent."}
      restores: {$ref: "#/definitions/expressions", description: "Fields that are sent only if the request set them."}
      expects: {$ref: "#/definitions/expressions", description: "Values that the record must still hold."}
      mirrors: {$ref: "#/definitions/textByName", description: "For a list of ids, the field of those records that lists this one."}
      if: {$ref: "#/definitions/expression", description: "Without it there is nothing to take back."}
      unless: {$ref: "#/definitions/expression", description: "With it the change cannot be taken back."}
      watches: {$ref: "#/definitions/expression", description: "What a created record must still give."}
      reads: {type: array, items: {$ref: "#/definitions/read"}, description: "Are made at the undo."}
      conflicts: {type: array, items: {$ref: "#/definitions/check"}, description: "Keep the change from being taken back."}
  source:
    type: object
    required: [service, tables]
    additionalProperties: false
    properties:
      service: {$ref: "#/definitions/serviceName", description: The list of all the records.}
      input: {type: object, description: "Values for the list, such as an order in which rows keep their places."}
      for_each: {$ref: "#/definitions/serviceName", description: The list is read for the id of each row of this one.}
      within: {type: string, description: The field of a listed row that has the record.}
      key: {type: string, description: The field that has the record's id. The default is id.}
      one: {$ref: "#/definitions/serviceName", description: Reads a record again by its id.}
      if: {$ref: "#/definitions/expression", description: A condition over record. Without it the record has no row.}
      feeds: {$ref: "#/definitions/texts", description: Those that tell of its changes.}
      follows: {$ref: "#/definitions/textByName", description: "For each kind of record, the table.column that has its id, or all."}
      tables: {type: object, additionalProperties: {$ref: "#/definitions/table"}}
  table:
    type: object
    required: [columns]
    additionalProperties: false
    properties:
      about: {type: string, description: A few words for agents.}
      each: {type: string, description: The list in the record that has a row for each item.}
      columns: {$ref: "#/definitions/textByName", description: "A path for each, as in total.amount_minor, root.id or day(created_at)."}
      public: {$ref: "#/definitions/texts", description: The columns whose text the public writes.}
      indexes: {$ref: "#/definitions/texts"}
  feed:
    type: object
    required: [service, position, id]
    additionalProperties: false
    properties:
      service: {$ref: "#/definitions/serviceName", description: "A list with pages, newest first."}
      for_each: {$ref: "#/definitions/serviceName", description: The list is read for the id of each row of this one.}
      position: {type: string, description: The field with a number that grows.}
      kind: {type: string, description: The field with the kind of record that has changed.}
      record: {type: string, description: "That kind, if it is always the same."}
      id: {type: string, description: The field with the record's id.}
  view:
    type: object
    required: [select, from]
    additionalProperties: false
    properties:
      about: {type: string, description: A few words for agents.}
      select: {$ref: "#/definitions/texts", description: Its columns. One that names a concealed column is left out.}
      from: {type: string, description: All that follows FROM.}

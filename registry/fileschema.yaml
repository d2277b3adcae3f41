# The files of a tool folder as JSON Schema, for editors. Draft 7 is what they all read.
# FileSchema fills in the names of services, rights, measures and classes.
$schema: http://json-schema.org/draft-07/schema#
title: gocommerce-mcp tool file
type: object
if: {required: [kind], properties: {kind: {const: profile}}}
then: {$ref: "#/definitions/profile"}
else:
  if: {required: [kind], properties: {kind: {const: include}}}
  then: {$ref: "#/definitions/include"}
  else:
    if: {required: [kind], properties: {kind: {const: prompt}}}
    then: {$ref: "#/definitions/prompt"}
    else:
      if: {required: [kind], properties: {kind: {const: resource}}}
      then: {$ref: "#/definitions/resource"}
      else: {$ref: "#/definitions/tool"}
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
        additionalProperties:
          type: object
          required: [description]
          additionalProperties: false
          properties: {description: {type: string}, required: {type: boolean}, default: {type: string}}
      tools: {type: array, items: {type: string}, description: It is listed only to a caller who has all of these.}
      text: {type: string, minLength: 1, description: "What the person says to the model. {name} stands for an argument."}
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
      kind: {enum: [tool, profile, prompt, resource, include], description: The default is tool.}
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
    required: [service]
    additionalProperties: false
    properties:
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
      reply: {$ref: "#/definitions/reply"}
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
      reply: {$ref: "#/definitions/reply"}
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
  reply:
    type: object
    description: Stands in for the store on the tool's own route.
    additionalProperties: false
    properties:
      status: {type: integer, minimum: 200, maximum: 599}
      body: {}
  profile:
    type: object
    required: [kind, name, tools]
    additionalProperties: false
    properties:
      kind: {const: profile}
      name: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$", description: What keys and --profile call it.}
      description: {type: string}
      tools: {$ref: "#/definitions/toolNames", description: All that the agent gets. A * matches only tools that read.}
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

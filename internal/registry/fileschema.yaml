# The tool file as JSON Schema, for editors. Draft 7 is what they all read.
# FileSchema fills in the names of services and rights.
$schema: http://json-schema.org/draft-07/schema#
title: gocommerce-mcp tool file
type: object
required: [name, description, service, rights, mutating]
additionalProperties: false
properties:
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
  guards: {type: array, items: {$ref: "#/definitions/guard"}, description: Conditions that each call must meet.}
  budgets: {type: array, items: {$ref: "#/definitions/budget"}, description: Caps on a sum across all callers.}
  approval: {$ref: "#/definitions/approval"}
  tests: {type: array, items: {$ref: "#/definitions/test"}, description: Cases for "mcpctl test".}
definitions:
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
  guard:
    type: object
    required: [require, message]
    additionalProperties: false
    properties:
      require: {$ref: "#/definitions/expression"}
      message: {type: string, description: What the agent is told when the condition does not hold.}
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
      reply: {$ref: "#/definitions/reply"}
      expect:
        description: Conditions on result, args and request.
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

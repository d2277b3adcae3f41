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

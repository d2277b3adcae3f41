module example.com/shop

go 1.26

require (
	github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp v0.0.0
	github.com/itswadesh/gocommerce v1.2.0
)

replace github.com/gocommerce-mcp/gocommerce-mcp => ../..

replace github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp => ../../ext/mcp

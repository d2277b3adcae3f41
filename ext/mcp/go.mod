module github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp

go 1.26

require (
	github.com/gocommerce-mcp/gocommerce-mcp v0.0.0
	github.com/itswadesh/gocommerce v1.2.0
)

replace github.com/gocommerce-mcp/gocommerce-mcp => ../..

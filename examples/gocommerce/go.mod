module example.com/shop

go 1.26

// Add GoCommerce with the go get line at the top of main.go.
require github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp v0.0.0

replace github.com/gocommerce-mcp/gocommerce-mcp => ../..

replace github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp => ../../ext/mcp

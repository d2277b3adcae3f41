module github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp

go 1.26

// GoCommerce is left out: its release v1.2.0 is too old for this module, and a
// commit is added with go get, which also raises the go line to 1.27:
//
//	go get github.com/itswadesh/gocommerce@e235edd6c864ead5a283bce75e673b5be42ae5ea
require github.com/gocommerce-mcp/gocommerce-mcp v0.0.0

replace github.com/gocommerce-mcp/gocommerce-mcp => ../..

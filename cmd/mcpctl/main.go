// Command mcpctl serves GoCommerce's admin API to AI agents over MCP, and
// checks the YAML files that define the tools.
package main

import "github.com/gocommerce-mcp/gocommerce-mcp/cli"

func main() { cli.Main(cli.Config{}) }

// Command custom-cli is mcpctl with one more service, so that its validate
// command can check the tool files that bind it.
package main

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/cli"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

type purchase struct {
	TotalMinor int64 `json:"total_minor"`
}

type reward struct {
	Points int64 `json:"points"`
}

func points(_ context.Context, p purchase) (reward, error) {
	return reward{Points: p.TotalMinor / 100}, nil
}

func main() {
	cli.Main(cli.Config{
		Name: "shopctl",
		Services: []service.Service{
			service.Func(service.Service{Name: "loyalty.points", Rights: []string{"customers.read"}}, points),
		},
	})
}

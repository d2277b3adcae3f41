package service_test

import (
	"context"
	"fmt"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func ExampleFunc() {
	type purchase struct {
		TotalMinor int64 `json:"total_minor"`
	}
	type reward struct {
		Points int64 `json:"points"`
	}
	points := service.Func(service.Service{Name: "loyalty.points", Rights: []string{"customers.read"}},
		func(_ context.Context, p purchase) (reward, error) {
			return reward{Points: p.TotalMinor / 100}, nil
		})

	// In server.Config.Services, tool files bind it as "service: loyalty.points".
	reply, err := points.Call(context.Background(), map[string]any{"total_minor": 1999})
	fmt.Println(string(reply.Data), err)
	// Output: {"points":19} <nil>
}

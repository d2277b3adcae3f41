package self

import (
	"context"
	"errors"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Batch names the service that makes many calls of a writing tool into one plan.
const Batch = "self.batch"

const (
	batchInput = `{"type":"object","required":["tool"],"additionalProperties":false,"properties":{"tool":{"type":"string"},
		"rows":{"type":"array","items":{"type":"object"}},"select":{"type":"string"}}}`
	batchOutput = `{"type":"object","required":["row","changes","examples"],"properties":{"row":{"type":"integer"},
		"changes":{"type":"integer"},"examples":{"type":"array","items":{"type":"string"}}}}`
)

// A BatchSummary is the reply of self.batch.
type BatchSummary struct {
	Row      int64    `json:"row"`
	Changes  int      `json:"changes"`
	Examples []string `json:"examples"`
}

// batchService has a Call only because every service needs one.
func batchService() service.Service {
	return service.Service{
		Name: Batch, Description: "Call one of the caller's writing tools for each of many rows, as one plan.",
		Mutating: true, Destructive: true, Input: []byte(batchInput), Output: []byte(batchOutput),
		Call: func(context.Context, map[string]any) (service.Reply, error) {
			return service.Reply{}, errors.New("a batch runs only as a plan of the dispatcher")
		},
	}
}

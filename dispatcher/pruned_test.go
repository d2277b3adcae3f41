package dispatcher_test

import (
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
)

func TestAnIdempotencyKeyOutlivesItsAnswer(t *testing.T) {
	const restock = `{name: restock, description: d, service: inventory.update, rights: [inventory.write], mutating: true,
  arguments: {type: object, required: [units], properties: {units: {type: integer}}}, input: {id: "1", adjust: args.units}}`
	b := newBench(t, dispatcher.Config{}, nil, restock)
	b.expect("restock", `{"units":5,"idempotency_key":"delivery-1"}`, succeeded, "505")
	b.alter("UPDATE mcp_audit SET answer = 'sha256:00'")
	b.expect("restock", `{"units":5,"idempotency_key":"delivery-1"}`, succeeded, "no longer kept")
	b.expect("restock", `{"units":6,"idempotency_key":"delivery-1"}`, refused, "other arguments")
	b.expectWrites(1)
}

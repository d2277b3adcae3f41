package testkit

import (
	"strconv"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testport"
)

// Port returns a loopback port that nothing listens on, and that no other test will take.
func Port(t testing.TB) string {
	t.Helper()
	port, err := testport.Reserve()
	Check(t, err)
	return strconv.Itoa(port)
}

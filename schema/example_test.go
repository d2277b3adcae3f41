package schema_test

import (
	"fmt"

	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

func Example() {
	s, err := schema.Compile([]byte(`{
		"type": "object",
		"required": ["id"],
		"properties": {"id": {"type": "integer"}, "limit": {"type": "integer", "default": 20}}
	}`))
	if err != nil {
		panic(err)
	}
	fmt.Println(s.Read([]byte(`{"id": "6"}`)))
	fmt.Println(s.Read([]byte(`{"id": 6, "limt": 5}`)))
	// Output:
	// map[id:6 limit:20] <nil>
	// map[] unknown argument "limt"; did you mean "limit"?
}

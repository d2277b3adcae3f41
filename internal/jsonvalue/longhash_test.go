package jsonvalue_test

import (
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

func TestALongListHashesAsAShortOneDoes(t *testing.T) {
	first := map[string]any{"a": []any{1}}
	for _, list := range [][]any{{}, {nil}, {"<\u2028>", []any{1.5, first}}} {
		got := jsonvalue.HashWithList(first, len(list), func(i int) any { return list[i] })
		if want := jsonvalue.Hash(first, list); got != want {
			t.Errorf("%v hashes to %s, want %s", list, got, want)
		}
	}
}

package wire

import (
	"path/filepath"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestToolDefinitions(t *testing.T) {
	t.Parallel()
	server := kit.NewHome(t, "--sandbox").Stdio(t, "--toolsets", "all")
	tools := kit.Tools(t, server).Items()
	for _, tool := range tools {
		wantFile(t, filepath.Join("testdata", "tools", tool.Get("name").Text()+".json"), canonical(t, tool))
	}
	pinned, err := filepath.Glob("testdata/tools/*.json")
	kit.Check(t, err)
	kit.Equal(t, "tools served, against those pinned", len(tools), len(pinned))
}

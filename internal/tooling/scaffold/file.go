package scaffold

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/tooltest"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// File returns the text of NAME.yaml and the loader's warnings about it. It has
// been loaded with source's services, and its test has passed on a sandbox.
func (d *Draft) File(ctx context.Context, name string, source registry.Options) ([]byte, registry.Findings, error) {
	var failure *tooltest.Failure
	for _, test := range d.cases() {
		text, err := d.render(name, test)
		if err != nil {
			return nil, nil, err
		}
		alone := registry.Options{Files: fstest.MapFS{name + ".yaml": {Data: text}}, Dir: source.Dir, Services: source.Services}
		runner, findings := tooltest.New(alone)
		if runner == nil {
			return nil, nil, fmt.Errorf("nothing was written, because the file would not load:\n%s", findings)
		}
		tool := runner.Tools.All()[0]
		if failure, err = runner.Run(ctx, tool.Cases[0]); err != nil || failure == nil {
			return text, findings, err
		}
	}
	return nil, nil, fmt.Errorf("nothing was written, because no sample test passes: %s", failure.Actual)
}

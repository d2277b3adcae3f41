package scaffold

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/tooltest"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A File is one to write. Its Path is within the tool folder, with slashes.
type File struct {
	Path string
	Text []byte
}

// Files returns the service's file if it is new, then NAME.yaml, and the loader's warnings about
// them. They have been loaded with source's services, and the tool's test has passed on a sandbox.
func (d *Draft) Files(ctx context.Context, name string, source registry.Options) ([]File, registry.Findings, error) {
	var service []File
	folder := fstest.MapFS{}
	if d.isNew {
		text, err := d.renderService()
		if err != nil {
			return nil, nil, err
		}
		service = []File{{"services/" + d.service + ".yaml", text}}
	} else {
		// The folder's tools stay out, so that an unfinished one stops nothing.
		for path, text := range source.DeclaringFiles() {
			folder[path] = &fstest.MapFile{Data: text}
		}
	}
	var failure *tooltest.Failure
	for _, test := range d.cases() {
		text, err := d.renderTool(name, test)
		if err != nil {
			return nil, nil, err
		}
		files := slices.Concat(service, []File{{name + ".yaml", text}})
		for _, file := range files {
			folder[file.Path] = &fstest.MapFile{Data: file.Text}
		}
		runner, findings := tooltest.New(registry.Options{Files: folder, Dir: source.Dir, Services: source.Services})
		if runner == nil {
			return nil, nil, fmt.Errorf("nothing was written, because the file would not load:\n%s", findings)
		}
		if failure, err = runner.Run(ctx, runner.Tools.Enabled(name).Cases[0]); err != nil || failure == nil {
			return files, findingsIn(files, source.Dir, findings), err
		}
	}
	return nil, nil, fmt.Errorf("nothing was written, because no sample test passes: %s", failure.Actual)
}

func findingsIn(files []File, dir string, findings registry.Findings) registry.Findings {
	return slices.DeleteFunc(findings, func(f registry.Finding) bool {
		return !slices.ContainsFunc(files, func(file File) bool { return filepath.Clean(f.File) == filepath.Join(dir, file.Path) })
	})
}

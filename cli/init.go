package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write the built-in tools to a folder",
		Long: "Write the built-in tool files, their toolsets and the editors' schema to DIR (default ./tools.d).\n\n" +
			"A file that is already there is kept as it is.",
		Example: a.examples("init", "init /etc/shop/tools.d"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := cmp.Or(strings.Join(args, ""), defaultToolsDir)
			files, err := a.startingFiles()
			if err != nil {
				return err
			}
			kept := 0
			for name, data := range files {
				if err := createFile(filepath.Join(dir, filepath.FromSlash(name)), data); errors.Is(err, fs.ErrExist) {
					kept++
				} else if err != nil {
					return err
				}
			}
			a.printf("Wrote %s to %s; kept %d that existed.\n", count(len(files)-kept, "file"), dir, kept)
			return nil
		},
	}
}

func (a *app) startingFiles() (map[string][]byte, error) {
	source := a.Tools
	if source == nil {
		source = gocommercemcp.Tools()
	}
	files := map[string][]byte{}
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(source, name)
		}
		return err
	})
	if err == nil {
		// Made afresh, so that it names this program's own services.
		files[registry.SchemaFile], err = a.toolSource("").FileSchema()
	}
	return files, err
}

// createFile fails with fs.ErrExist rather than overwrite.
func createFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		// Half a file would be kept by the next run.
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of a tool file, for editors",
		Example: a.examples("schema > tools.d/" + registry.SchemaFile),
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			text, err := a.toolSource("").FileSchema()
			a.printf("%s", text)
			return err
		},
	}
}

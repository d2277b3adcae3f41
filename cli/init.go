package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	gocommercemcp "github.com/gocommerce-mcp/gocommerce-mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func (a *app) initCommand() *cobra.Command {
	var minimal bool
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a tool folder",
		Long: "Write the built-in tools, profiles, prompts and resources, and the editors' schema, to DIR (default ./tools.d).\n\n" +
			"With --minimal, write one file that includes them instead. The folder then holds only your\n" +
			"own changes, and gets the rest with each upgrade. A file that is already there is kept as it is.",
		Example: a.examples("init --minimal", "init /etc/shop/tools.d"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			files, err := a.startingFiles(minimal)
			if err != nil {
				return err
			}
			return a.writeMissing(cmp.Or(strings.Join(args, ""), defaultToolsDir), files)
		},
	}
	cmd.Flags().BoolVar(&minimal, "minimal", false, "include the built-in files instead of copying them")
	return cmd
}

// writeMissing names what it adds to a folder in use, since a file may have been deleted on purpose.
func (a *app) writeMissing(dir string, files map[string][]byte) error {
	existing, _ := os.ReadDir(dir) // a folder that is not there is made
	written := 0
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := createFile(path, files[name]); errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return err
		}
		written++
		if len(existing) > 0 {
			a.printf("Added %s\n", path)
		}
	}
	a.printf("Wrote %s to %s; kept %d that existed.\n", count(written, "file"), dir, len(files)-written)
	return nil
}

const includeFile = `# yaml-language-server: $schema=` + registry.SchemaFile + `
# Brings in the built-in tools, profiles, prompts and resources. A file in this folder
# replaces the one with its kind and name. To leave some out: except: [create_discount]
kind: include
from: builtin
`

func (a *app) builtinFiles() fs.FS {
	if a.Tools != nil {
		return a.Tools
	}
	return gocommercemcp.Tools()
}

func (a *app) startingFiles(minimal bool) (map[string][]byte, error) {
	source := a.builtinFiles()
	if minimal && a.Tools != nil {
		return nil, misusef("--minimal includes the tools of mcpctl, and %s has its own; run init without it", a.Name)
	}
	// Made afresh, so that it names this program's own services.
	fileSchema, err := a.toolSource("").FileSchema()
	files := map[string][]byte{registry.SchemaFile: fileSchema}
	if minimal || err != nil {
		files["include.yaml"] = []byte(includeFile)
		return files, err
	}
	return files, fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != registry.SchemaFile {
			files[name], err = fs.ReadFile(source, name)
		}
		// Every folder has these, and a copy would miss their upgrades.
		if store.IsBuiltinFile(files[name]) {
			delete(files, name)
		}
		return err
	})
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

package registry

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
)

// maxFolderDepth also ends a loop of symbolic links.
const maxFolderDepth = 4

// A folder is the operator's, or the built-in one.
type folder struct {
	files fs.FS
	// dir is put before file names in findings.
	dir     string
	builtin bool
}

// listFiles finds the tool files. Links are followed, since that is how
// mounted configuration arrives.
func listFiles(files fs.FS, dir string) (paths []string, findings Findings) {
	refuse := func(name, format string, args ...any) {
		findings = append(findings, general(displayPath(dir, name), format, args...))
	}
	var visit func(sub string)
	visit = func(sub string) {
		entries, err := fs.ReadDir(files, sub)
		if err != nil {
			refuse(sub, "the folder cannot be read: %v", cause(err))
		}
		for _, entry := range entries {
			name := path.Join(sub, entry.Name())
			if strings.ContainsAny(entry.Name()[:1], ".#~") {
				continue
			}
			mode, err := modeOf(files, name, entry)
			switch {
			case mode.IsDir() && strings.Count(name, "/") >= maxFolderDepth:
				refuse(name, "folders are nested more than %d deep; move the files up", maxFolderDepth)
			case mode.IsDir():
				visit(name)
			case isYAML(name) && (err != nil || !mode.IsRegular()):
				refuse(name, "this is not a readable file; mend or remove it")
			case isYAML(name):
				paths = append(paths, name)
			case isYAML(strings.TrimSuffix(name, ".txt")):
				refuse(name, "this file is not read; take .txt off its name")
				findings[len(findings)-1].Warning = true
			}
		}
	}
	visit(".")
	if len(paths) == 0 && findings.Errors() == 0 {
		refuse(".", "there is no tool file (*.yaml or *.yml) here; \"mcpctl init\" writes the built-in ones")
	}
	return paths, findings
}

// FileNaming returns the file in dir that has this kind and name, or "". It reads
// names alone, since Load gives none while any file has an error.
func FileNaming(dir, kind, name string) string {
	files := os.DirFS(dir)
	paths, _ := listFiles(files, dir) // what cannot be read holds no name
	for _, p := range paths {
		var file struct{ Kind, Name string }
		if data, err := fs.ReadFile(files, p); err == nil && yaml.Unmarshal(data, &file) == nil && file.Name == name && cmp.Or(file.Kind, "tool") == kind {
			return displayPath(dir, p)
		}
	}
	return ""
}

func modeOf(files fs.FS, name string, entry fs.DirEntry) (fs.FileMode, error) {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.Type(), nil
	}
	info, err := fs.Stat(files, name)
	if err != nil {
		return 0, err
	}
	return info.Mode(), nil
}

func isYAML(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".yaml" || ext == ".yml"
}

func displayPath(dir, name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }

func toolsetOf(name string) string {
	if top, _, nested := strings.Cut(name, "/"); nested {
		return top
	}
	return ""
}

// readFile stops just past the size limit, which the parser then reports.
func readFile(files fs.FS, name string) ([]byte, error) {
	f, err := files.Open(name)
	if err != nil {
		return nil, cause(err)
	}
	data, err := io.ReadAll(io.LimitReader(f, toolfile.MaxSize+1))
	return data, errors.Join(err, f.Close())
}

// cause drops the path from an error, since the finding shows it.
func cause(err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		return withPath.Err
	}
	return err
}

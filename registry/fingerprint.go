package registry

import (
	"crypto/sha256"
	"fmt"
	"io/fs"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry/internal/toolfile"
)

// A Fingerprint changes whenever a load could give another result.
type Fingerprint [sha256.Size]byte

// FingerprintOf reads the tool files as Load would. It goes by content, since
// times and sizes survive some ways of updating a folder.
func FingerprintOf(files fs.FS) Fingerprint {
	paths, findings := listFiles(files, "")
	all := []byte(findings.String())
	for _, path := range paths {
		data, err := readFile(files, path)
		all = fmt.Appendf(all, "%q %x %v\n", path, sha256.Sum256(data), err)
	}
	return sha256.Sum256(all)
}

// behaviourOf hashes a tool's file without what only readers and tests see.
func behaviourOf(root *toolfile.Node) string {
	file, _ := root.AsWritten().(map[string]any)
	for _, key := range []string{"title", "description", "tests"} {
		delete(file, key)
	}
	dropDescriptions(file["arguments"])
	return jsonvalue.Hash(file)
}

// dropDescriptions leaves an argument of that name, which is no text.
func dropDescriptions(schema any) {
	fields, _ := schema.(map[string]any)
	if _, isText := fields["description"].(string); isText {
		delete(fields, "description")
	}
	for _, field := range fields {
		dropDescriptions(field)
	}
}

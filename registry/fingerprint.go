package registry

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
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

package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// WriteFile writes a file in place, and makes its folder if needed.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	Check(t, os.WriteFile(path, []byte(text), 0o600))
}

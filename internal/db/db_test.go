package db

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openFile(t *testing.T) *DB {
	t.Helper()
	d, err := Open(t.Context(), Options{Dir: t.TempDir(), Store: Store{URL: "https://shop.example.com"}})
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	return d
}

func TestACommitReachesTheDrive(t *testing.T) {
	const full = 2
	d := openFile(t)
	for pragma, want := range map[string]int64{"fullfsync": 1, "synchronous": full} {
		must(t, d.Write(t.Context(), func(tx *Tx) error {
			got, err := tx.Number("PRAGMA " + pragma)
			if got != want {
				t.Errorf("%s is %d, want %d", pragma, got, want)
			}
			return err
		}))
	}
}

func TestAWrongRootCertificateIsNamed(t *testing.T) {
	dir := t.TempDir()
	garbled := filepath.Join(dir, "garbled.pem")
	must(t, os.WriteFile(garbled, []byte("not a certificate"), 0o600))
	for file, want := range map[string]string{filepath.Join(dir, "missing.pem"): "missing.pem: no such file", garbled: "unable to add CA"} {
		_, err := Open(t.Context(), Options{URL: "postgres://mcp:hunter2@127.0.0.1:1/mcp?sslmode=verify-full&sslrootcert=" + file})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q and no password", err, want)
		}
	}
}

// A reader that stayed inside its transaction would go on showing a revoked key as live.
func TestAPanicLeavesNoReaderOnOldRows(t *testing.T) {
	const count = "SELECT count(*) FROM mcp_profiles"
	d := openFile(t)
	func() {
		defer func() { _ = recover() }()
		_ = d.Read(t.Context(), func(tx *Tx) error {
			_, err := tx.Number(count)
			must(t, err)
			panic("a bug")
		})
	}()
	must(t, d.Write(t.Context(), func(tx *Tx) error {
		_, err := tx.Exec("INSERT INTO mcp_profiles (store_id, name, powers) VALUES (?, 'new', '')", tx.Store)
		return err
	}))
	for range maxReaders {
		must(t, d.LookUp(t.Context(), func(tx *Tx) error {
			n, err := tx.Number(count)
			if n != 1 {
				t.Errorf("a reader sees %d rows, want 1", n)
			}
			return err
		}))
	}
}

func TestAUsedReserveIsFilledAgain(t *testing.T) {
	d := openFile(t)
	path := filepath.Join(d.dir, reserveName)
	must(t, os.Truncate(path, reserveStep))
	d.FillReserve()
	d.FillReserve()
	info, err := os.Stat(path)
	must(t, err)
	if info.Size() != reserveSize {
		t.Errorf("the reserve has %d bytes, want %d", info.Size(), reserveSize)
	}
}

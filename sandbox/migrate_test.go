package sandbox_test

import (
	"compress/gzip"
	"database/sql"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

// unpack returns the path of a copy of the file that a release left.
func unpack(t *testing.T, release string) string {
	packed, err := os.Open(filepath.Join("..", "e2e", "release", "testdata", release, "sandbox", "shop.db.gz"))
	must(t, err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	must(t, err)
	content, err := io.ReadAll(unpacked)
	must(t, err)
	path := filepath.Join(t.TempDir(), "shop.db")
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

func TestLayout2IsMigratedWithAllItsData(t *testing.T) {
	for _, release := range []string{"v0", "v1"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			path := unpack(t, release)
			var openers sync.WaitGroup
			for range 3 {
				openers.Go(func() {
					store, err := sandbox.Open(sandbox.Config{Path: path})
					if err == nil {
						err = store.Close()
					}
					if err != nil {
						t.Error(err)
					}
				})
			}
			openers.Wait()
			checkNothingLost(t, unpack(t, release), path)

			store, a := serve(t, sandbox.Config{Path: path, Currency: "USD", TimeZone: "UTC"})
			_, fresh := serve(t, sandbox.Config{})
			for _, list := range []string{"categories", "collections", "collections/3/products"} {
				undated := func(a api) string { return timestamp.ReplaceAllString(a.get(list).want(200).text(), "") }
				equal(t, list+" as in a new shop", undated(a) == undated(fresh), true)
			}
			a.get("x/reviews").is(obj{"meta.total": 0})
			a.place(buying(a.onSale(1000, 1), 1)).is(obj{"id": 501, "total.currency": "USD"})
			a.get("notifications").is(obj{"meta.total": 1})
			must(t, store.Reset())
			a.get("x/reviews").is(obj{"meta.total": 3})
		})
	}
}

// checkNothingLost finds every row of the old file in the new one. Only
// categories and collections may have gained fields.
func checkNothingLost(t *testing.T, old, migrated string) {
	db, err := sql.Open("sqlite", migrated)
	must(t, err)
	defer db.Close()
	db.SetMaxOpenConns(1)
	_, err = db.ExecContext(t.Context(), "ATTACH ? AS old", old)
	must(t, err)
	number := func(query string) (n int) {
		must(t, db.QueryRowContext(t.Context(), query).Scan(&n))
		return n
	}
	equal(t, "layouts", [2]int{number("PRAGMA old.user_version"), number("PRAGMA user_version")}, [2]int{2, 4})
	const fields = "%[1]s.id, key, value FROM %[2]s.%[1]s, json_each(doc)"
	for _, table := range []string{
		"meta", "credentials", "users", "locations", "categories", "collections", "products", "variants",
		"stock", "orders", "discounts", "movements", "timeline", "carts",
	} {
		rows := "* FROM %[2]s.%[1]s"
		if table == "categories" || table == "collections" {
			rows = fields
		}
		if table == "meta" {
			// The counters gain one for each new table.
			rows = "%[1]s.key, each.key, each.value FROM %[2]s.%[1]s, json_each(iif(json_valid(%[1]s.value), %[1]s.value, json_quote(%[1]s.value))) AS each"
		}
		lost := "SELECT count(*) FROM (SELECT " + fmt.Sprintf(rows, table, "old") + " EXCEPT SELECT " + fmt.Sprintf(rows, table, "main") + ")"
		equal(t, "rows lost from "+table, number(lost), 0)
	}
}

package sandbox

import (
	"context"
	"fmt"
)

const (
	// applicationID marks a SQLite file as a sandbox: "GCSB".
	applicationID = 0x47435342
	// schemaVersion must rise with any change an older file would not fit. It
	// is the file's user_version, which tells a migration where to start.
	schemaVersion = 4
	oldestLayout  = 2
)

// A record is the JSON in its doc column. The other columns repeat what lists
// filter and sort on, so that a page decodes no row it does not return. Times
// are Unix microseconds; search columns are lower-cased in Go because SQLite
// folds only ASCII.
const layout2 = `
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE credentials (
	hash TEXT PRIMARY KEY, user_id INTEGER, created_at INTEGER, expires_at INTEGER, doc TEXT);
CREATE TABLE users (email TEXT PRIMARY KEY, doc TEXT);
CREATE TABLE locations (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE categories (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE collections (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE products (
	id INTEGER PRIMARY KEY, slug TEXT UNIQUE, status TEXT, title TEXT, description TEXT,
	created_at INTEGER, updated_at INTEGER, doc TEXT);
CREATE TABLE variants (
	id INTEGER PRIMARY KEY, product_id INTEGER, position INTEGER, sku TEXT UNIQUE,
	price INTEGER, tracked INTEGER, available INTEGER, doc TEXT);
CREATE INDEX variants_by_product ON variants (product_id, position);
CREATE TABLE stock (
	variant_id INTEGER, location_id INTEGER, on_hand INTEGER, reserved INTEGER,
	PRIMARY KEY (variant_id, location_id)) WITHOUT ROWID;
CREATE TABLE orders (
	id INTEGER PRIMARY KEY, number TEXT, status TEXT, payment_status TEXT, email TEXT, name TEXT,
	created_at INTEGER, units INTEGER, subtotal INTEGER, discount INTEGER, shipping INTEGER,
	tax INTEGER, total INTEGER, refunded INTEGER, doc TEXT);
CREATE INDEX orders_by_email ON orders (email, created_at);
CREATE TABLE discounts (id INTEGER PRIMARY KEY, code TEXT UNIQUE, doc TEXT);
CREATE TABLE movements (id INTEGER PRIMARY KEY, variant_id INTEGER, created_at INTEGER, doc TEXT);
CREATE TABLE timeline (id INTEGER PRIMARY KEY, order_id INTEGER, doc TEXT);
CREATE TABLE carts (id INTEGER PRIMARY KEY, updated_at INTEGER, doc TEXT);
`

// layout3 is what layout 3 adds to layout 2.
const layout3 = `
CREATE TABLE collection_products (
	collection_id INTEGER, product_id INTEGER, place INTEGER, PRIMARY KEY (collection_id, product_id)) WITHOUT ROWID;
CREATE TABLE media (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE product_media (
	product_id INTEGER, position INTEGER, media_id INTEGER, PRIMARY KEY (product_id, position)) WITHOUT ROWID;
CREATE TABLE customer_groups (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE members (group_id INTEGER, email TEXT, PRIMARY KEY (group_id, email)) WITHOUT ROWID;
CREATE TABLE price_lists (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE prices (
	list_id INTEGER, variant_id INTEGER, min_quantity INTEGER, doc TEXT,
	PRIMARY KEY (list_id, variant_id, min_quantity)) WITHOUT ROWID;
CREATE TABLE charges (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE notifications (id INTEGER PRIMARY KEY, created_at INTEGER, doc TEXT);
CREATE TABLE reviews (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE messages (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE abandonments (id INTEGER PRIMARY KEY, variant_id INTEGER, abandoned_at INTEGER, doc TEXT);
`

// layout4 is what layout 4 adds to layout 3.
const layout4 = `
CREATE TABLE tax_rates (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE shipping_zones (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE shipping_rates (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE translations (kind TEXT, id INTEGER, language TEXT, doc TEXT, PRIMARY KEY (kind, id, language)) WITHOUT ROWID;
CREATE TABLE gift_cards (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE baskets (id TEXT PRIMARY KEY, doc TEXT);
CREATE INDEX movements_by_variant ON movements (variant_id, id);
CREATE INDEX movements_by_location ON movements (doc ->> 'location_id');
CREATE INDEX stock_by_location ON stock (location_id, on_hand DESC, variant_id, reserved);
CREATE TABLE events (id INTEGER PRIMARY KEY, doc TEXT);
CREATE TABLE audit (id INTEGER PRIMARY KEY, created_at INTEGER, doc TEXT);
`

// install turns an empty database into a seeded sandbox.
func install(t *tx, shop seeding) error {
	stamp := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, schemaVersion)
	t.exec(layout2 + layout3 + layout4 + stamp)
	t.exec(`INSERT INTO meta VALUES ('token', ?), ('counters', '{}')`, newStaticToken())
	t.counters = map[string]int64{}
	seed(t, shop)
	return nil
}

// reset empties every table but meta, which holds the static token, and seeds
// again. What asked leaves empty stays as the file has it.
func (db *database) reset(ctx context.Context, asked seeding) error {
	return db.write(ctx, func(t *tx) error {
		for _, table := range column[string](t, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'meta'`) {
			t.exec("DELETE FROM " + table)
		}
		// Clients key their own records by caller, so callers are never renumbered.
		t.counters = map[string]int64{"user": t.counters["user"], "key": t.counters["key"]}
		seed(t, asked.or(seeding{t.locale(), t.seededSize()}))
		return nil
	})
}

package sandbox

import "fmt"

// from2 brings the records of layout 2 up to layout 3. That layout kept no dates
// for categories and collections, so they take the day on which the shop opened.
const from2 = placeNewestFirst + `
UPDATE categories SET doc = json_insert(doc,
	'$.parent_id', NULL, '$.position', id - 1, '$.depth', 0, '$.child_count', 0, '$.hsn_code', '', '$.metadata', json('{}'),
	'$.created_at', opened, '$.updated_at', opened)
	FROM (SELECT min(doc ->> 'created_at') AS opened FROM users);
UPDATE collections SET doc = json_insert(doc, '$.created_at', opened, '$.updated_at', opened)
	FROM (SELECT min(doc ->> 'created_at') AS opened FROM users);
UPDATE timeline SET doc = json_set(doc, '$.actor_kind', 'key') WHERE doc ->> 'actor_kind' = 'api_key';

`

// migrate keeps every record of an earlier layout.
func migrate(t *tx, layout int) {
	if layout < 3 {
		// Every such shop was in USD and UTC.
		t.exec(layout3 + from2)
		t.setLocale(locale{Currency: "USD", TimeZone: "UTC"})
	}
	t.exec(layout4 + fmt.Sprintf("PRAGMA user_version = %d;", schemaVersion))
	t.counters, _ = document[map[string]int64](t, `SELECT value FROM meta WHERE key = 'counters'`)
	// Until layout 4 these were the same for every shop.
	t.seedTaxRates()
}

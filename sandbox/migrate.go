package sandbox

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
PRAGMA user_version = 3;
`

// migrate keeps every record of a file of layout 2, and seeds nothing into the
// new tables. Every such shop was in USD and UTC.
func migrate(t *tx) {
	t.exec(layout3 + from2)
	t.setLocale(locale{Currency: "USD", TimeZone: "UTC"})
}

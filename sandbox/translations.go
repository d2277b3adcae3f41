package sandbox

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// shopLanguages has the main language first.
var shopLanguages = []string{language, "es"}

// translatable has the table and the fields of each kind of record that can be translated.
var translatable = map[string]struct {
	table  string
	fields []string
}{
	"product":    {"products", []string{"title", "description", "seo_title", "seo_description"}},
	"category":   {"categories", []string{"title"}},
	"collection": {"collections", []string{"title", "description"}},
}

type translation struct {
	Kind      string            `json:"kind"`
	EntityID  int64             `json:"entity_id"`
	Language  string            `json:"language"`
	Fields    map[string]string `json:"fields"`
	UpdatedAt time.Time         `json:"updated_at"`
}

// translated returns the record that the path names.
func (c *call) translated() (kind string, id int64) {
	kind, id = c.params["kind"], c.pathID()
	c.fail(oneOf("kind", kind, slices.Sorted(maps.Keys(translatable))...))
	if !c.exists(translatable[kind].table+" WHERE id = ?", id) {
		c.fail(notFound("%s %d not found", kind, id))
	}
	return kind, id
}

func listTranslations(c *call) (reply, error) {
	kind, id := c.translated()
	return record(orEmpty(documents[translation](c.tx, `SELECT doc FROM translations WHERE kind = ? AND id = ? ORDER BY language`, kind, id))), nil
}

// putTranslation replaces all fields, and deletes a translation that has no text left.
func putTranslation(c *call) (reply, error) {
	var in struct {
		Fields map[string]string `json:"fields"`
	}
	kind, id := c.translated()
	c.decode(&in)
	made := translation{kind, id, c.params["language"], map[string]string{}, c.now}
	c.fail(oneOf("language", made.Language, shopLanguages[1:]...))
	for field, text := range in.Fields {
		c.fail(oneOf("a field", field, translatable[kind].fields...))
		if text = strings.TrimSpace(text); text != "" {
			made.Fields[field] = text
		}
	}
	if len(made.Fields) == 0 {
		c.exec(`DELETE FROM translations WHERE kind = ? AND id = ? AND language = ?`, kind, id, made.Language)
		return noContent, nil
	}
	c.put(`REPLACE INTO translations VALUES (?, ?, ?, ?)`, made, kind, id, made.Language)
	return record(made), nil
}

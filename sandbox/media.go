package sandbox

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"
)

type mediaInput struct {
	URL  string `json:"url"`
	Kind string `json:"kind"`
	Alt  string `json:"alt"`
}

type media struct {
	ID int64 `json:"id"`
	mediaInput
	Filename  string    `json:"filename,omitempty"`
	Metadata  metadata  `json:"metadata"`
	CreatedAt time.Time `json:"created_at"`
}

type productMedia struct {
	media
	Position int `json:"position"`
}

var kindsByExtension = map[string]string{
	".mp4": "video", ".webm": "video", ".mov": "video", ".glb": "model", ".gltf": "model", ".usdz": "model",
}

func listMedia(c *call) (reply, error) {
	l := &listing{doc: "doc", from: "media", order: "id DESC"}
	l.filterWords(c.query.Get("q"), "filename", "alt", "url")
	return storedPage(c, l)
}

// linkMedia fetches and checks nothing, and a repeat makes a second record.
func linkMedia(c *call) (reply, error) {
	var in mediaInput
	c.decode(&in)
	return created(c.addMedia(in)), nil
}

func (t *tx) addMedia(in mediaInput) *media {
	in.URL = strings.TrimSpace(in.URL)
	if !slices.ContainsFunc([]string{"http://", "https://", "/"}, func(start string) bool { return strings.HasPrefix(in.URL, start) }) {
		t.fail(invalid("url must begin with http://, https:// or /"))
	}
	file, _, _ := strings.Cut(in.URL, "?")
	_, file = path.Split(file)
	in.Kind = cmp.Or(in.Kind, kindsByExtension[fold(path.Ext(file))], "image")
	t.fail(oneOf("kind", in.Kind, "image", "video", "model"))
	m := &media{ID: t.nextID("media"), mediaInput: in, Filename: file, CreatedAt: t.now}
	t.save("media", m.ID, m)
	return m
}

func getGallery(c *call) (reply, error) { return c.gallery(c.product(c.pathID())), nil }

// setGallery takes an absent list for an empty one, as the engine does.
func setGallery(c *call) (reply, error) {
	var in struct {
		IDs []int64 `json:"media_ids"`
	}
	p := c.product(c.pathBody(&in))
	err := c.hang(p, distinct(in.IDs))
	return c.gallery(p), err
}

func (t *tx) gallery(p *product) reply {
	return record(orEmpty(documents[productMedia](t, `SELECT json_set(doc, '$.position', position)
		FROM product_media JOIN media ON id = media_id WHERE product_id = ? ORDER BY position`, p.ID)))
}

// hang makes these the whole of p's gallery, and saves p.
func (t *tx) hang(p *product, ids []int64) error {
	t.exec(`DELETE FROM product_media WHERE product_id = ?`, p.ID)
	p.ImageURL, p.MediaCount = "", len(ids)
	for position, id := range ids {
		m, found := document[media](t, `SELECT doc FROM media WHERE id = ?`, id)
		if !found {
			return invalid("there is no media %d", id)
		}
		if p.ImageURL == "" && m.Kind == "image" {
			p.ImageURL = m.URL
		}
		t.exec(`INSERT INTO product_media VALUES (?, ?, ?)`, p.ID, position, id)
	}
	t.saveProduct(p)
	return nil
}

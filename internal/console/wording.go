package console

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A wording names callers and tools, and writes amounts, for one request.
type wording struct {
	tools    *registry.Set
	currency money.Currency
	// zone asks the store, so only an answer with a time in it pays for that.
	zone   func() *time.Location
	emails map[string]string
	keys   []auth.Key
	// adjustments are by profile.
	adjustments map[string]measure.Adjustments
	// serverProfile binds the keys that have none.
	serverProfile string
}

func (c *Console) wording(ctx context.Context) (w wording, err error) {
	w.tools, w.serverProfile = c.tools(ctx), c.Profile
	// Without a currency, amounts say that they are in minor units.
	shop, _ := w.tools.Shop(ctx)
	w.currency = shop.Currency
	w.zone = sync.OnceValue(func() *time.Location { return c.zone(ctx) })
	if w.adjustments, err = c.Admin.Ledger.Adjustments(ctx); err != nil {
		return w, err
	}
	if w.emails, err = c.Admin.Keyring.People(ctx); err == nil {
		w.keys, err = c.Admin.Keyring.Keys(ctx)
	}
	return w, err
}

// worded gives a handler the wording of its request.
func (c *Console) worded(h func(http.ResponseWriter, *http.Request, auth.Caller, wording) error) handler {
	return func(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
		words, err := c.wording(r.Context())
		if err != nil {
			return err
		}
		return h(w, r, viewer, words)
	}
}

func (w wording) toolTitle(name string) string {
	if tool := w.tools.Enabled(name); tool != nil && tool.Title != "" {
		return tool.Title
	}
	return label(name)
}

// adjusted returns a file's profile with the figures that bind this store.
func (w wording) adjusted(p *registry.Profile) *registry.Profile {
	return p.Adjusted(w.adjustments[p.Name], w.currency)
}

// profileOf names the profile that binds a key.
func (w wording) profileOf(key auth.Key) string { return cmp.Or(key.Profile, w.serverProfile) }

// headline words a call in a line, with a plan's first changes as examples. parts is nil if plain says it all.
func (w wording) headline(tool, plain string, parts *sentence.Summary) (headline, examples string) {
	if parts == nil || parts.Changes == 0 {
		return cmp.Or(plain, w.toolTitle(tool)), ""
	}
	tool = cmp.Or(parts.Target, tool)
	examples = parts.Examples(func(s sentence.Sentence) string { return w.sentence(tool, s) })
	if parts.Changes == 1 {
		return examples, ""
	}
	return fmt.Sprintf("%s: %d changes", w.toolTitle(tool), parts.Changes), examples
}

// sentence words one change, with its times in the shop's zone.
func (w wording) sentence(tool string, s sentence.Sentence) string {
	var text strings.Builder
	for _, part := range s {
		switch part.Kind {
		case sentence.Start, sentence.End:
			words, _ := w.moment(part.Text, part.Kind == sentence.End)
			text.WriteString(cmp.Or(words, sentence.Word(part.Text)))
		case sentence.UnknownEffect:
			text.WriteString(cmp.Or(w.toolTitle(tool), "A call") + ", which does not say what it changes")
		default:
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

var abbreviations = map[string]string{"sku": "SKU", "skus": "SKUs", "seo": "SEO", "url": "URL", "hs": "HS", "id": "ID", "metadata": "extra details"}

// label turns a name such as compare_at_price_minor into words.
func label(name string) string {
	name = strings.TrimSuffix(strings.TrimSuffix(name, "_minor"), "_bp")
	words := strings.Fields(sentence.Line(strings.NewReplacer("_", " ", `"`, "").Replace(name)))
	for i, word := range words {
		words[i] = cmp.Or(abbreviations[word], word)
	}
	return capital(strings.Join(words, " "))
}

// quoted marks somebody's text in a sentence, which the page then shows as theirs.
func quoted(text string) string { return `"` + strings.Trim(sentence.Word(text), `"`) + `"` }

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// asSentence gives a message its capital and its full stop.
func asSentence(text string) string {
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".?!") {
		return capital(text)
	}
	return capital(text) + "."
}

package console

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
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
	keys   []ledger.Key
}

func (c *Console) wording(ctx context.Context) (w wording, err error) {
	w.tools = c.tools(ctx)
	// Without a currency, amounts say that they are in minor units.
	shop, _ := w.tools.Shop(ctx)
	w.currency = shop.Currency
	w.zone = sync.OnceValue(func() *time.Location { return c.zone(ctx) })
	if w.emails, err = c.Ledger.People(ctx); err == nil {
		w.keys, err = c.Ledger.Keys(ctx)
	}
	if err != nil {
		return w, c.TrailDown(err)
	}
	return w, nil
}

func (w wording) toolTitle(name string) string {
	if tool := w.tools.Enabled(name); tool != nil && tool.Title != "" {
		return tool.Title
	}
	return label(name)
}

var (
	planSummary    = regexp.MustCompile(`^(\d+) changes: (.*)$`)
	unknownSummary = regexp.MustCompile(`^Call \S.*, whose effect is not known$`)
)

// headline folds a plan's summary into a line, with its first changes as examples.
func (w wording) headline(tool, summary string) (headline, examples string) {
	summary = w.withPlainTimes(summary)
	if match := planSummary.FindStringSubmatch(summary); match != nil {
		return w.toolTitle(tool) + ": " + match[1] + " changes", match[2]
	}
	if unknownSummary.MatchString(summary) {
		return w.toolTitle(tool) + ", which does not say what it changes", ""
	}
	return cmp.Or(summary, w.toolTitle(tool)), ""
}

var abbreviations = map[string]string{"sku": "SKU", "skus": "SKUs", "seo": "SEO", "url": "URL", "hs": "HS"}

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

// subject is a limit's, with agents in place of callers.
func subject(text string) string { return strings.Replace(text, "each caller", "each agent", 1) }

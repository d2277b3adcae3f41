package dispatcher

import (
	"context"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/money"
	loaded "github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
)

const (
	// A shop's currency can change until its first order.
	currencyLasts   = time.Minute
	currencyRetry   = 5 * time.Second
	currencyTimeout = 3 * time.Second
)

// currencies remembers each store's currency, which summaries need.
type currencies struct{ byStore sync.Map }

type knownCurrency struct {
	mu       sync.Mutex
	currency money.Currency
	until    time.Time
}

// currency returns that of the context's store, or "" if it is not known.
func (d *Dispatcher) currency(ctx context.Context, tools *loaded.Set) money.Currency {
	store, _ := d.trail.DB().StoreOf(ctx)
	return d.currencies.of(ctx, store, tools)
}

// of keeps the last answer if the store gives none.
func (cs *currencies) of(ctx context.Context, store string, tools *loaded.Set) money.Currency {
	entry, _ := cs.byStore.LoadOrStore(store, &knownCurrency{})
	known, _ := entry.(*knownCurrency)
	known.mu.Lock()
	defer known.mu.Unlock()
	if time.Now().Before(known.until) {
		return known.currency
	}
	// Others share the answer, so this caller's hanging up must not end it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), currencyTimeout)
	defer cancel()
	if currency, err := tools.Currency(ctx); err == nil {
		known.currency, known.until = currency, time.Now().Add(currencyLasts)
	} else {
		known.until = time.Now().Add(currencyRetry)
	}
	return known.currency
}

package dispatcher

import (
	"context"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

const (
	// A shop's currency can change until its first order, and its modules with any release.
	shopLasts   = time.Minute
	shopRetry   = 5 * time.Second
	shopTimeout = 3 * time.Second
)

// shops remembers what each store has said of itself.
type shops struct{ byStore sync.Map }

type knownShop struct {
	mu    sync.Mutex
	shop  registry.Shop
	until time.Time
}

// shop returns that of the context's store. It keeps the last answer if the store gives none.
func (d *Dispatcher) shop(ctx context.Context, tools *registry.Set) registry.Shop {
	store, _ := d.trail.DB().StoreOf(ctx)
	entry, _ := d.shops.byStore.LoadOrStore(store, &knownShop{})
	known, _ := entry.(*knownShop)
	known.mu.Lock()
	defer known.mu.Unlock()
	if time.Now().Before(known.until) {
		return known.shop
	}
	// Others share the answer, so this caller's hanging up must not end it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shopTimeout)
	defer cancel()
	if shop, err := tools.Shop(ctx); err == nil {
		known.shop, known.until = shop, time.Now().Add(shopLasts)
	} else {
		known.until = time.Now().Add(shopRetry)
	}
	return known.shop
}

// currency is "" if it is not known.
func (d *Dispatcher) currency(ctx context.Context, tools *registry.Set) money.Currency {
	return d.shop(ctx, tools).Currency
}

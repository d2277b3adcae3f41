package sandbox

import (
	"cmp"
	"fmt"
)

// MaxProducts and MaxOrders bound a seeded shop.
const (
	MaxProducts = 20_000
	MaxOrders   = 200_000
)

// size is how many records a shop is seeded with.
type size struct {
	Products int `json:"products"`
	Orders   int `json:"orders"`
}

var defaultSize = size{Products: 100, Orders: 500}

// A seeding says which shop to make. What it leaves empty is not asked for.
type seeding struct {
	locale
	size
}

var defaultSeeding = seeding{defaultLocale, defaultSize}

func (s seeding) or(fallback seeding) seeding {
	return seeding{s.locale.or(fallback.locale), s.size.or(fallback.size)}
}

func (s size) or(fallback size) size {
	return size{cmp.Or(s.Products, fallback.Products), cmp.Or(s.Orders, fallback.Orders)}
}

func (s size) check() error {
	s = s.or(defaultSize)
	if s.Products < defaultSize.Products || s.Products > MaxProducts {
		return fmt.Errorf("the sandbox takes from %d to %d products, not %d", defaultSize.Products, MaxProducts, s.Products)
	}
	if s.Orders < defaultSize.Orders || s.Orders > MaxOrders {
		return fmt.Errorf("the sandbox takes from %d to %d orders, not %d", defaultSize.Orders, MaxOrders, s.Orders)
	}
	return nil
}

// seededSize is the default for a file that is older than layout 4.
func (t *tx) seededSize() size {
	stored, _ := document[size](t, `SELECT value FROM meta WHERE key = 'size'`)
	return stored.or(defaultSize)
}

func (t *tx) checkSize(asked size) error {
	stored := t.seededSize()
	if wanted := asked.or(stored); wanted != stored {
		return fmt.Errorf("the shop was seeded with %d products and %d orders, not %d and %d; only a reset changes that, "+
			"and it erases the shop's changes: pass --reset to sandbox", stored.Products, stored.Orders, wanted.Products, wanted.Orders)
	}
	return nil
}

package gocommerce

import (
	"context"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

// The engine has none of the names in this file. Only tests may use them.

// StandInStore is the store of a fresh install.
const StandInStore = "store_01JF1RST000000000000000000"

// StandInLabel returns the context's actor label.
func StandInLabel(ctx context.Context) string {
	label, _ := ctx.Value(labelKey{}).(string)
	return label
}

// StandInLabels returns the actor label of each write to a core route, in order.
func (a *App) StandInLabels() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.labels)
}

// StandInShop returns a store's sandbox, which issues its sessions and keys.
func (a *App) StandInShop(id string) *sandbox.Store { return a.shops[id] }

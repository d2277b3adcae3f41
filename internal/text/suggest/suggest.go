// Package suggest finds what a misspelt name was meant to be.
package suggest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	maxListed = 14
	// Longer words are no typos, and comparing them would be slow.
	maxWord = 100
)

// Hint ends a message about word: with the likely intention, or else with
// what would be accepted. It starts with "; " unless it is empty.
func Hint(word string, known []string) string {
	if near := Nearest(word, known); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return Listing(known)
}

// Listing ends a message with what would be accepted.
func Listing(known []string) string {
	if len(known) == 0 {
		return ""
	}
	names := slices.Sorted(slices.Values(known))
	if len(names) > maxListed {
		names = append(names[:maxListed], "…")
	}
	return "; expected one of " + strings.Join(names, ", ")
}

// HintKey is Hint over the keys of a map.
func HintKey[V any](word string, known map[string]V) string {
	return Hint(word, slices.Collect(maps.Keys(known)))
}

// Nearest returns the known name closest to word, or "" when none is close.
func Nearest(word string, known []string) string {
	if len(word) > maxWord {
		return ""
	}
	w := fold(word)
	best, bestCost := "", max(1, len(w)/3)+1
	for _, name := range slices.Sorted(slices.Values(known)) {
		folded := fold(name)
		// The distance is at least the difference in length.
		if max(len(folded)-len(w), len(w)-len(folded)) >= bestCost {
			continue
		}
		if cost := distance(w, folded); cost < bestCost {
			best, bestCost = name, cost
		}
	}
	if best != "" {
		return best
	}
	// "amount" for "amount_minor", "id" for "order_id".
	for _, name := range slices.Sorted(slices.Values(known)) {
		if hasPart(name, word) || hasPart(word, name) {
			return name
		}
	}
	return ""
}

// Slip is Nearest for a name whose meaning matters: it returns one only if word is the
// same name mistyped, or lacks its unit. So seo_title is no slip for title, nor max_price for min_price.
func Slip(word string, known []string) string {
	var meant []string
	for _, name := range known {
		unit, hasUnit := strings.CutPrefix(name, word+"_")
		lacksUnit := hasUnit && slices.Contains([]string{"minor", "bp", "grams", "id", "ids"}, unit)
		isSameID := (word == "id" && hasPart(name, word)) || (name == "id" && hasPart(word, name))
		if lacksUnit || isSameID || (len(word) <= maxWord && distance(fold(word), fold(name)) <= 1) {
			meant = append(meant, name)
		}
	}
	if len(meant) != 1 {
		return ""
	}
	return meant[0]
}

func hasPart(whole, part string) bool {
	return strings.HasPrefix(whole, part+"_") || strings.HasSuffix(whole, "_"+part)
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(s string) []rune { return []rune(separators.Replace(strings.ToLower(s))) }

// distance counts edits, with a swap of neighbours as one.
func distance(a, b []rune) int {
	before, prev, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range prev {
		prev[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			swap := 1
			if a[i] == b[j] {
				swap = 0
			}
			row[j+1] = min(prev[j+1]+1, row[j]+1, prev[j]+swap)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
		before, prev, row = prev, row, before
	}
	return prev[len(b)]
}

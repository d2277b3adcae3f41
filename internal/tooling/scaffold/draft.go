// Package scaffold makes the starting file of a tool on a service, and that of
// a service from a route of the store's OpenAPI document.
package scaffold

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

// A Draft is what is known of a tool before it has a name.
type Draft struct {
	description string
	// route is empty for a Go service.
	service  string
	route    store.Endpoint
	query    []string
	rights   []string
	mutating bool
	paged    bool
	// request describes the fields to send, and sample is one that fits.
	request *shape
	sample  map[string]any
	// isNew says that the service needs a file too, with output as its reply.
	isNew  bool
	output *shape
	// replies are canned ones, by service.
	replies map[string]cannedReply
	// notes become comments, so they must quote any text that is not ours.
	notes []string
}

func (d *Draft) notef(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

// reserved are the arguments that a mutating tool takes by itself.
var reserved = []string{"dry_run", "idempotency_key"}

var notInName = regexp.MustCompile(`\W+`)

// argumentNames gives each field a name that can follow "args.".
func (d *Draft) argumentNames() map[string]string {
	names, given := map[string]string{}, map[string]bool{}
	for _, field := range slices.Sorted(maps.Keys(d.request.Properties)) {
		name := field
		if notInName.MatchString(name) {
			name = strings.Trim(notInName.ReplaceAllString(name, "_"), "_")
		}
		if name == "" || (name[0] >= '0' && name[0] <= '9') {
			name = "field_" + name
		}
		if slices.Contains(reserved, name) {
			name = "request_" + name
		}
		for given[name] || (name != field && d.request.Properties[name] != nil) {
			name += "_"
		}
		names[field], given[name] = name, true
	}
	return names
}

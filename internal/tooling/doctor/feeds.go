package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func isFeed(set *registry.Set, serviceName string) bool {
	return slices.ContainsFunc(set.Tables().Feeds, func(f *query.Feed) bool { return f.List.Name == serviceName })
}

// feeds checks the lists of changes that keep the tables of SQL fresh.
func (d doctor) feeds(ctx context.Context, caller *service.Caller, set *registry.Set) (report Report) {
	if caller == nil {
		return Report{skipped("feeds", noCaller)}
	}
	if set == nil {
		return Report{skipped("feeds", "the tool files do not load")}
	}
	tables := set.Tables()
	for _, f := range tables.Feeds {
		var followers []string
		for _, source := range tables.Sources {
			if slices.Contains(source.Feeds, f) {
				followers = append(followers, source.Name)
			}
		}
		if followers != nil {
			report = append(report, checkFeed(ctx, caller, f, sentence.List(followers)))
		}
	}
	return report
}

func checkFeed(ctx context.Context, caller *service.Caller, f *query.Feed, followers string) Check {
	name := "feed " + f.Name
	outcome := fmt.Sprintf("; so SQL reads all %s again once its copy is 30 seconds old, or later in a large shop, "+
		"and an answer's as_of says how old it is", followers)
	for _, right := range f.List.Rights {
		if !caller.Has(right) {
			return Check{name, Warning, "the credential lacks the right " + right + outcome, "use a credential that has " + right + ", or accept older answers"}
		}
	}
	rows, lists, err := f.Try(ctx)
	switch {
	case errors.Is(err, query.ErrOddFeed):
		return failed(name, err.Error()+outcome, "report this with the store's version, or correct the feed if it is your own")
	case err != nil:
		return Check{name, Warning, f.List.Name + " cannot be read: " + err.Error() + outcome, "see the store's log, or accept older answers"}
	case rows == 0:
		return skipped(name, "it can be read, but has no row to compare")
	}
	return passed(name, "it is newest first and names its records; requests for each query that follows it: %d", lists)
}

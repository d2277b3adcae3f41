package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// An excess is a charge that passes its limit.
type excess struct {
	Charge
	tally Tally
}

// describeExcesses says each limit once, however many records of a plan pass it.
func describeExcesses(all []excess) (texts []string) {
	var byLimit [][]excess
	for _, e := range all {
		at := slices.IndexFunc(byLimit, func(group []excess) bool { return group[0].Subject == e.Subject && group[0].Max == e.Max })
		if at < 0 {
			at, byLimit = len(byLimit), append(byLimit, nil)
		}
		byLimit[at] = append(byLimit[at], e)
	}
	for _, group := range byLimit {
		slices.SortStableFunc(group, func(a, b excess) int { return cmp.Compare(b.Used+b.Amount, a.Used+a.Amount) })
		texts = append(texts, group[0].describeExcess(group[0].tally)+describeRest(group))
	}
	return texts
}

// describeRest counts a group, and names a few of the records after its first.
func describeRest(group []excess) string {
	const mostNamed = 3
	if len(group) == 1 {
		return ""
	}
	text := fmt.Sprintf("; that is the largest of %d changes that pass this limit", len(group))
	var records []string
	for _, e := range group[1:] {
		if e.Record != "" && e.Record != group[0].Record && len(records) < mostNamed && !slices.Contains(records, e.Record) {
			records = append(records, e.Record)
		}
	}
	if records == nil {
		return text
	}
	return text + ", which include " + sentence.List(records)
}

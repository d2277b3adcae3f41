package powers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// unlisted stands for the currencies in which no limit has an amount.
const unlisted money.Currency = "other currencies"

// covers reports whether, in one currency, a limit stops all that another does, at least as firmly.
func covers(limit, other measure.Limit, currency money.Currency) bool {
	limit, other = limit.In(currency), other.In(currency)
	if limit.Measure != other.Measure || limit.Means().Unit != other.Means().Unit || limit.Max > other.Max || (limit.Approvable && !other.Approvable) {
		return false
	}
	if limit.Measure == measure.PriceChange {
		// Another period is another starting price, which may be nearer or further.
		return limit.Per == other.Per
	}
	return limit.Max == 0 || (spans(limit.Per, other.Per) && (limit.By == other.By || limit.By == measure.Shared))
}

// uncovered returns the currencies in which none of the limits does the work of this one.
func (c *comparison) uncovered(limit measure.Limit, limits []measure.Limit) []money.Currency {
	currencies := []money.Currency{}
	for _, l := range slices.Concat([]measure.Limit{limit}, c.before.Limits, c.after.Limits) {
		for _, a := range l.Amounts {
			if l.Measure == limit.Measure && !slices.Contains(currencies, a.Currency) {
				currencies = append(currencies, a.Currency)
			}
		}
	}
	return slices.DeleteFunc(append(currencies, unlisted), func(currency money.Currency) bool {
		return slices.ContainsFunc(limits, func(l measure.Limit) bool { return covers(l, limit, currency) })
	})
}

// locks reports the limits that a person can newly raise, or no longer can.
func (c *comparison) locks() {
	locked := func(limits []measure.Limit) []measure.Limit {
		return slices.DeleteFunc(slices.Clone(limits), func(l measure.Limit) bool { return !l.Locked })
	}
	isAmong := func(limits []measure.Limit, limit measure.Limit) bool {
		return slices.ContainsFunc(limits, func(l measure.Limit) bool { return l.Key() == limit.Key() })
	}
	for _, old := range locked(c.before.Limits) {
		// The loss of the limit itself is reported anyway, unless another does its work.
		isKept := isAmong(c.after.Limits, old) || len(c.uncovered(old, c.after.Limits)) == 0
		if isKept && !isAmong(locked(c.after.Limits), old) && len(c.uncovered(old, locked(c.after.Limits))) > 0 {
			c.report(true, "%s is no longer locked, so a person can raise it", old.Subject())
		}
	}
	for _, limit := range locked(c.after.Limits) {
		if isAmong(c.before.Limits, limit) && !isAmong(locked(c.before.Limits), limit) {
			c.report(false, "%s is locked, so nobody can raise it", limit.Subject())
		}
	}
}

func (c *comparison) limits() {
	for _, old := range c.before.Limits {
		if currencies := c.uncovered(old, c.after.Limits); len(currencies) > 0 {
			c.report(true, "%s", describeChange(&old, counterpart(old, c.before.Limits, c.after.Limits), currencies))
		}
	}
	for _, limit := range c.after.Limits {
		currencies, old := c.uncovered(limit, c.before.Limits), counterpart(limit, c.after.Limits, c.before.Limits)
		if len(currencies) == 0 {
			continue
		}
		message := describeChange(old, &limit, currencies)
		if !slices.ContainsFunc(c.changes, func(change Change) bool { return change.Message == message }) {
			c.report(false, "%s", message)
		}
	}
}

// counterpart returns the limit of the other version that counts the same things,
// or else one that has taken this one's place with another period or counter, or nil.
func counterpart(limit measure.Limit, own, others []measure.Limit) (found *measure.Limit) {
	for _, l := range others {
		if l.Subject() == limit.Subject() && (found == nil || l.Approvable == limit.Approvable) {
			found = &l
		}
	}
	for _, l := range others {
		inBoth := slices.ContainsFunc(own, func(mine measure.Limit) bool { return mine.Subject() == l.Subject() })
		if found == nil && l.Measure == limit.Measure && !inBoth {
			found = &l
		}
	}
	return found
}

// describeChange shows the first currency. Either limit may be nil.
func describeChange(old, limit *measure.Limit, currencies []money.Currency) string {
	currency := currencies[0]
	switch {
	case limit == nil:
		return fmt.Sprintf("%s %s → no limit", old.Subject(), figure(*old, currency))
	case old == nil:
		return fmt.Sprintf("%s no limit → %s", limit.Subject(), figure(*limit, currency))
	}
	text := fmt.Sprintf("%s %s → %s", old.Subject(), strings.TrimSuffix(figure(*old, currency), " "+string(currency)), figure(*limit, currency))
	if old.Subject() != limit.Subject() {
		text = fmt.Sprintf("%s %s → %s %s", old.Subject(), figure(*old, currency), limit.Subject(), figure(*limit, currency))
	}
	was, is := old.In(currency).Approvable, limit.In(currency).Approvable
	if was != is && old.Subject() == limit.Subject() && figure(*old, currency) == figure(*limit, currency) {
		text = fmt.Sprintf("%s still %s", limit.Subject(), figure(*limit, currency))
	}
	if others := missingFrom([]money.Currency{unlisted}, currencies[1:]); len(others) > 0 {
		text += fmt.Sprintf(", and in %v", others)
	}
	if was != is {
		verdicts := map[bool]string{true: "held for approval", false: "refused"}
		text += fmt.Sprintf("; past that, %s → %s", verdicts[was], verdicts[is])
	}
	return text
}

func figure(limit measure.Limit, currency money.Currency) string {
	if limit.Means().Unit == measure.Money {
		return money.Amount{Minor: limit.In(currency).Max, Currency: currency}.String()
	}
	return limit.Show(limit.Max, "")
}

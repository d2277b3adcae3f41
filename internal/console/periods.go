package console

import (
	"context"
	"time"
)

// zone is UTC if the store does not say. The page names the one that it uses.
func (c *Console) zone(ctx context.Context) *time.Location {
	if zone, err := c.Store.TimeZone(ctx); err == nil {
		return zone
	}
	return time.UTC
}

// spans returns the start of each hour of today, or of each day of a longer period, in now's zone.
func spans(period string, now time.Time) (starts []time.Time) {
	if days := map[string]int{"7d": 7, "30d": 30}[period]; days > 0 {
		for day := 1 - days; day <= 0; day++ {
			starts = append(starts, midnight(now, day))
		}
		return starts
	}
	for hour := midnight(now, 0); hour.Before(midnight(now, 1)); hour = hour.Add(time.Hour) {
		starts = append(starts, hour)
	}
	return starts
}

// midnight returns the first moment of the day that is so many after now's.
func midnight(now time.Time, days int) time.Time {
	start := time.Date(now.Year(), now.Month(), now.Day()+days, 0, 0, 0, 0, now.Location())
	if start.Hour() == 23 {
		// The clocks went forward at midnight.
		_, start = start.ZoneBounds()
	}
	return start
}

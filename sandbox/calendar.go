package sandbox

import (
	"time"
	_ "time/tzdata" // reports take a zone name, and the host may have no zone files
)

const maxBuckets = 400

func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, invalid("tz must be an IANA time zone, not %q", name)
	}
	return zone, nil
}

// startOfDay returns the first instant in zone of the calendar day of date.
func startOfDay(date time.Time, zone *time.Location) time.Time {
	start := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, zone)
	if start.Day() != date.Day() { // the clocks skipped midnight
		_, start = start.ZoneBounds()
	}
	return start
}

// splitWindow returns the days, weeks or months of zone that overlap the window.
func splitWindow(from, to time.Time, groupBy string, zone *time.Location) ([]bucket, error) {
	// Dates are stepped in UTC, where every day has the same length.
	year, month, day := from.In(zone).Date()
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	var months, days int
	switch groupBy {
	case "day":
		days = 1
	case "week":
		days, date = 7, date.AddDate(0, 0, -(int(date.Weekday())+6)%7)
	case "month":
		months, date = 1, date.AddDate(0, 0, 1-day)
	default:
		return nil, invalid("group_by must be day, week or month, not %q", groupBy)
	}
	var buckets []bucket
	for start := startOfDay(date, zone); start.Before(to); {
		if len(buckets) == maxBuckets {
			return nil, invalid("the window has more than %d buckets; narrow it or use a larger group_by", maxBuckets)
		}
		date = date.AddDate(0, months, days)
		end := startOfDay(date, zone)
		buckets = append(buckets, bucket{Start: start, End: end, Partial: start.Before(from) || end.After(to)})
		start = end
	}
	if buckets[0].Start.Year() < 0 || buckets[len(buckets)-1].End.Year() > 9999 {
		return nil, invalid("the window is out of range")
	}
	return buckets, nil
}

package store

import (
	"strings"
	"testing"
	"time"
)

func zoneNamed(t *testing.T, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func TestNamedPeriods(t *testing.T) {
	zone := zoneNamed(t, "America/Los_Angeles")
	// The clocks went forward on 8 March 2026, and back on 1 November.
	for _, c := range []struct{ now, name, want string }{
		{"2026-03-08 23:30", "today", "2026-03-08T00:00:00-08:00 2026-03-09T00:00:00-07:00 2026-03-07T00:00:00-08:00 2026-03-07T23:30:01-08:00"},
		{"2026-11-02 00:00", "yesterday", "2026-11-01T00:00:00-07:00 2026-11-02T00:00:00-08:00 2026-10-31T00:00:00-07:00 2026-11-01T00:00:00-07:00"},
		{"2026-03-08 12:00", "this_week", "2026-03-02T00:00:00-08:00 2026-03-09T00:00:00-07:00 2026-02-23T00:00:00-08:00 2026-03-01T12:00:01-08:00"},
		{"2026-03-09 09:00", "last_week", "2026-03-02T00:00:00-08:00 2026-03-09T00:00:00-07:00 2026-02-23T00:00:00-08:00 2026-03-02T00:00:00-08:00"},
		{"2026-03-31 09:00", "this_month", "2026-03-01T00:00:00-08:00 2026-04-01T00:00:00-07:00 2026-02-01T00:00:00-08:00 2026-03-01T00:00:00-08:00"},
		{"2026-01-31 09:00", "last_month", "2025-12-01T00:00:00-08:00 2026-01-01T00:00:00-08:00 2025-11-01T00:00:00-07:00 2025-12-01T00:00:00-08:00"},
		{"2026-03-10 09:00", "last_7_days", "2026-03-03T00:00:00-08:00 2026-03-10T00:00:00-07:00 2026-02-24T00:00:00-08:00 2026-03-03T00:00:00-08:00"},
		{"2026-03-10 09:00", "last_30_days", "2026-02-08T00:00:00-08:00 2026-03-10T00:00:00-07:00 2026-01-09T00:00:00-08:00 2026-02-08T00:00:00-08:00"},
	} {
		now, err := time.ParseInLocation("2006-01-02 15:04", c.now, zone)
		if err != nil {
			t.Fatal(err)
		}
		p := namedPeriod(c.name, now)
		if got := strings.Join([]string{p.From, p.To, p.PreviousFrom, p.PreviousTo}, " "); got != c.want {
			t.Errorf("%s at %s:\ngot  %s\nwant %s", c.name, c.now, got, c.want)
		}
	}
}

// In some of these zones a midnight is skipped, or comes twice.
func TestADayStartsWithItsFirstMoment(t *testing.T) {
	for _, name := range []string{"America/Santiago", "America/Havana", "Atlantic/Azores", "Africa/Cairo", "Asia/Beirut", "Australia/Lord_Howe", "Asia/Tokyo"} {
		zone := zoneNamed(t, name)
		for day := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2028; day = day.AddDate(0, 0, 1) {
			if start := startOf(day, zone); start.Day() != day.Day() || start.Add(-time.Second).Day() == day.Day() {
				t.Errorf("%s in %s starts at %s", day.Format(time.DateOnly), name, start)
			}
		}
	}
}

func TestPeriodsBetweenDays(t *testing.T) {
	zone := zoneNamed(t, "Asia/Tokyo")
	for _, c := range []struct{ first, last, want string }{
		{"2026-02-28", "2026-02-28", "2026-02-28T00:00:00+09:00 to 2026-03-01T00:00:00+09:00"},
		{"2026-02-28", "", "2026-02-28T00:00:00+09:00 to "},
		{"", "2026-12-31", " to 2027-01-01T00:00:00+09:00"},
		{"2026-02-28", "2026-02-27", "invalid_request: last_day is before first_day"},
		{"2026-02-30", "", `invalid_request: "2026-02-30" is not a day; write it as YYYY-MM-DD`},
	} {
		p, err := periodBetween(c.first, c.last, zone)
		got := p.From + " to " + p.To
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.first, c.last, got, c.want)
		}
	}
}

package store

import (
	"context"
	"fmt"
	"time"
	_ "time/tzdata" // a container often has no zones of its own

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A period is a run of whole days in the shop's zone. To is the start of the day after it.
type period struct {
	Name     string `json:"name,omitempty"`
	TimeZone string `json:"time_zone"`
	FirstDay string `json:"first_day,omitempty"`
	LastDay  string `json:"last_day,omitempty"`
	From     string `json:"from,omitempty"`
	To       string `json:"to,omitempty"`
	// These bound the period before a named one, as far as this one has got.
	PreviousFrom string `json:"previous_from,omitempty"`
	PreviousTo   string `json:"previous_to,omitempty"`
}

var periodNames = []string{"today", "yesterday", "this_week", "last_week", "this_month", "last_month", "last_7_days", "last_30_days"}

var periodService = derivation{
	name: "store.period", output: "Period", reads: []string{"store.profile"},
	about: "Days in the shop's time zone, by a name or from first_day to last_day. Weeks start on Monday, and the last 7 or 30 days end with yesterday.",
	input: map[string]any{"name": map[string]any{"type": "string", "enum": periodNames}, "first_day": nonBlank, "last_day": nonBlank},
	run: func(ctx context.Context, c *Client, input map[string]any) (any, error) {
		zone, err := c.TimeZone(ctx)
		if err != nil {
			return nil, err
		}
		if name := textOf(input, "name"); name != "" {
			return namedPeriod(name, time.Now().In(zone)), nil
		}
		return periodBetween(textOf(input, "first_day"), textOf(input, "last_day"), zone)
	},
}

// TimeZone returns the shop's.
func (c *Client) TimeZone(ctx context.Context) (*time.Location, error) {
	// A mask has no bearing on the zone.
	profile, err := c.get(Guarded(ctx, nil), "store.profile", nil)
	if err != nil {
		return nil, fmt.Errorf("the shop's time zone could not be read: %w", err)
	}
	// The store leaves it empty for UTC, as LoadLocation does.
	zone, err := time.LoadLocation(textOf(profile, "timezone"))
	if err != nil {
		return nil, &service.Error{Code: CodeBadReply, Message: "the shop's time zone " + jsonvalue.Show(textOf(profile, "timezone")) + " is not known"}
	}
	return zone, nil
}

// startOf returns a day's first moment. The day is given as midnight UTC, which every day has.
func startOf(day time.Time, zone *time.Location) time.Time {
	start := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	if start.Day() != day.Day() {
		// The clocks went forward at midnight.
		_, start = start.ZoneBounds()
	}
	return start
}

func namedPeriod(name string, now time.Time) period {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	first, months, days := today, 0, 1
	switch name {
	case "this_week", "last_week":
		first, days = today.AddDate(0, 0, -(int(today.Weekday())+6)%7), 7
	case "this_month", "last_month":
		first, months, days = today.AddDate(0, 0, 1-today.Day()), 1, 0
	case "last_7_days":
		days = 7
	case "last_30_days":
		days = 30
	}
	if name != "today" && name != "this_week" && name != "this_month" {
		first = first.AddDate(0, -months, -days)
	}
	zone, after := now.Location(), first.AddDate(0, months, days)
	p := newPeriod(first, after.AddDate(0, 0, -1), zone)
	previousFirst := first.AddDate(0, -months, -days)
	previousFrom, previousTo := startOf(previousFirst, zone), startOf(first, zone)
	// Half a week is compared with the week before, up to the same time on the clock.
	sameDay := previousFirst.Add(today.Sub(first))
	soFar := time.Date(sameDay.Year(), sameDay.Month(), sameDay.Day(), now.Hour(), now.Minute(), now.Second()+1, 0, zone)
	if now.Before(startOf(after, zone)) && soFar.Before(previousTo) {
		previousTo = soFar
	}
	p.Name, p.PreviousFrom, p.PreviousTo = name, previousFrom.Format(time.RFC3339), previousTo.Format(time.RFC3339)
	return p
}

// newPeriod leaves open an end whose day is zero.
func newPeriod(first, last time.Time, zone *time.Location) period {
	p := period{TimeZone: zone.String()}
	if !first.IsZero() {
		p.FirstDay, p.From = first.Format(time.DateOnly), startOf(first, zone).Format(time.RFC3339)
	}
	if !last.IsZero() {
		p.LastDay, p.To = last.Format(time.DateOnly), startOf(last.AddDate(0, 0, 1), zone).Format(time.RFC3339)
	}
	return p
}

func periodBetween(firstDay, lastDay string, zone *time.Location) (period, error) {
	var days [2]time.Time
	for i, text := range []string{firstDay, lastDay} {
		var err error
		if days[i], err = time.Parse(time.DateOnly, text); err != nil && text != "" {
			return period{}, &service.Error{Code: "invalid_request", Message: jsonvalue.Show(text) + " is not a day; write it as YYYY-MM-DD"}
		}
	}
	if lastDay != "" && days[1].Before(days[0]) {
		return period{}, &service.Error{Code: "invalid_request", Message: "last_day is before first_day"}
	}
	// The period ends on the day after, whose year must have four digits too.
	if days[1].AddDate(0, 0, 1).Year() > 9999 {
		return period{}, &service.Error{Code: "invalid_request", Message: "last_day is too far ahead; give an earlier day"}
	}
	return newPeriod(days[0], days[1], zone), nil
}

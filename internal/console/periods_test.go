package console

import (
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestADayHasTheHoursOfTheShopsZone(t *testing.T) {
	for _, c := range []struct {
		zone, day, starts string
		hours             int
	}{
		{"Asia/Kolkata", "2026-06-01", "00:00", 24},
		{"America/Los_Angeles", "2026-03-08", "00:00", 23},
		{"America/Los_Angeles", "2026-11-01", "00:00", 25},
		{"America/Santiago", "2026-09-06", "01:00", 23},
	} {
		zone, err := time.LoadLocation(c.zone)
		testkit.Check(t, err)
		noon, err := time.ParseInLocation("2006-01-02 15", c.day+" 12", zone)
		testkit.Check(t, err)
		hours := spans("today", noon)
		testkit.Equal(t, "hours in "+c.zone, len(hours), c.hours)
		testkit.Equal(t, "the first hour in "+c.zone, hours[0].Format("2006-01-02 15:04"), c.day+" "+c.starts)
		testkit.Equal(t, "the week's last day in "+c.zone, spans("7d", noon)[6], hours[0])
	}
}

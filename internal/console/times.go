package console

import (
	"regexp"
	"time"
)

const dayLayout = "Jan 2, 2006"

// moment writes a time in the shop's zone. A span that ends at midnight ends with the day before.
func (w wording) moment(text string, isEnd bool) (words string, isTime bool) {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return "", false
	}
	switch at = at.In(w.zone()); {
	case !at.Equal(midnight(at, 0)):
		return at.Format(dayLayout + " at 3:04 PM"), true
	case isEnd:
		return "the end of " + at.Add(-time.Second).Format(dayLayout), true
	}
	return "the start of " + at.Format(dayLayout), true
}

var (
	timeField = regexp.MustCompile(`(^|_)(at|day|date|from|to|since|until)$`)
	endField  = regexp.MustCompile(`(^|_)(ends|expires|to|until)(_at)?$`)
)

// timeIn words a field that holds a time or a day.
func (w wording) timeIn(name, text string) (words string, isTime bool) {
	if !timeField.MatchString(name) {
		return "", false
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.Format(dayLayout), true
	}
	words, isTime = w.moment(text, endField.MatchString(name))
	return capital(words), isTime
}

package admin

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A LimitChoice picks one limit of a profile, in the words of its file. An empty part matches any.
type LimitChoice struct {
	Measure measure.Name `json:"measure"`
	// By is record, caller or all, Per a length of time or ever, and Over approve or refuse.
	By   string `json:"by"`
	Per  string `json:"per"`
	Over string `json:"over"`
}

// What a choice says of a limit whose file has no by, no per, or no over.
const (
	byAll      = "all"
	perEver    = "ever"
	overRefuse = "refuse"
)

// ChoiceOf returns the one that picks just this limit.
func ChoiceOf(key measure.Key) LimitChoice {
	choice := LimitChoice{key.Measure, cmp.Or(string(key.By), byAll), periodText(key.Per), overRefuse}
	if key.Approvable {
		choice.Over = "approve"
	}
	return choice
}

func periodText(per time.Duration) string {
	switch {
	case per == 0:
		return perEver
	case per > measure.Day && per%measure.Day == 0:
		return fmt.Sprintf("%dd", per/measure.Day)
	case per%time.Hour == 0:
		return fmt.Sprintf("%dh", per/time.Hour)
	}
	return per.String()
}

func (c LimitChoice) String() string {
	return fmt.Sprintf("%s by %s, per %s, over %s", c.Measure, c.By, c.Per, c.Over)
}

// Matches reports whether the choice could mean this limit.
func (c LimitChoice) Matches(key measure.Key) bool {
	if per, err := registry.ParseDuration(c.Per); err == nil {
		c.Per = periodText(per)
	}
	own := ChoiceOf(key)
	return own == LimitChoice{c.Measure, cmp.Or(c.By, own.By), cmp.Or(c.Per, own.Per), cmp.Or(c.Over, own.Over)}
}

// In returns the one limit of the profile that the choice means.
func (c LimitChoice) In(profile *registry.Profile) (found measure.Limit, err error) {
	var all, matching []string
	keys := map[measure.Key]bool{}
	for _, limit := range profile.Limits {
		name := ChoiceOf(limit.Key()).String()
		if all = append(all, name); c.Matches(limit.Key()) && !keys[limit.Key()] {
			found, matching, keys[limit.Key()] = limit, append(matching, name), true
		}
	}
	switch len(matching) {
	case 0:
		return found, httpjson.Refuse(http.StatusNotFound, "the profile %s has no such limit, and only its file can add one; it has: %s",
			profile.Name, cmp.Or(strings.Join(all, "; "), "none"))
	case 1:
		return found, nil
	}
	return found, httpjson.Refuse(http.StatusBadRequest, "the profile %s has several such limits, so say which: %s", profile.Name, strings.Join(matching, "; "))
}

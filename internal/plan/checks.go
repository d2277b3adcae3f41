package plan

import (
	"cmp"
	"maps"
	"slices"
)

// Refusal returns the message of the first of the service's refusals that holds, or "".
// An undo only puts back what was there.
func (e *Effect) Refusal() (string, error) {
	if e.Declared == nil || e.Undo != nil {
		return "", nil
	}
	for _, check := range e.Declared.Refusals {
		holds, err := check.When.Test(e.scope)
		switch {
		case e.HasLateIDs() && (err != nil || e.readsLateID(check.When)):
			// It is checked when it is sent.
		case err != nil:
			return "", cmp.Or(e.Unreadable, err)
		case holds:
			return check.Message, nil
		}
	}
	return "", nil
}

// AddNotices adds to a list the service's words on a change that was made.
func (e *Effect) AddNotices(notices []string, after any) []string {
	if e.Declared == nil || e.Undo != nil || len(e.Declared.Notices) == 0 {
		return notices
	}
	scope := maps.Clone(e.scope)
	scope["after"] = after
	for _, check := range e.Declared.Notices {
		// The change stands whether or not a notice can be worked out.
		if holds, _ := check.When.Test(scope); holds && !slices.Contains(notices, check.Message) {
			notices = append(notices, check.Message)
		}
	}
	return notices
}

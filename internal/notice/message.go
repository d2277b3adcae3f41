package notice

import (
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// A message is one notice, or several of one event that were folded.
type message struct {
	notices []Notice
	// console is the page's address, or "" if the server has no public one.
	console string
}

const (
	// maxSeparate notices may wait without being folded.
	maxSeparate = 5
	// maxListed notices other than holds fit one message.
	maxListed = 5
)

// nextMessage picks what a recipient is sent next, and returns the last notice which that deals with.
func nextMessage(r Recipient, waiting []Notice, isLast bool) (picked []Notice, upTo int64) {
	upTo = r.told
	folds := isLast || r.failures > 0 || len(waiting) > maxSeparate
	for _, n := range waiting {
		if r.wants(n) {
			if len(picked) > 0 && (!folds || !joins(picked, n)) {
				break
			}
			picked = append(picked, n)
		}
		upTo = n.id
	}
	return picked, upTo
}

func joins(picked []Notice, n Notice) bool {
	return n.Event == picked[0].Event && n.Event != Digest && (n.Event == Held || len(picked) < maxListed)
}

func (m message) event() Event { return m.notices[0].Event }

func (m message) isFolded() bool { return len(m.notices) > 1 }

// subject is one line.
func (m message) subject() string {
	switch {
	case !m.isFolded():
		return oneLine(m.notices[0].Headline)
	case m.event() == Held:
		return fmt.Sprintf("%d approvals wait", len(m.notices))
	}
	return fmt.Sprintf("%d notices about your agents", len(m.notices))
}

// headline names every hold, so that a text which is cut loses none.
func (m message) headline() string {
	if !m.isFolded() {
		return m.notices[0].Headline
	}
	if m.event() != Held {
		return m.subject() + "."
	}
	ids := make([]string, len(m.notices))
	for i, n := range m.notices {
		ids[i] = fmt.Sprint(n.Approval.ID)
	}
	return m.subject() + ": " + strings.Join(ids, ", ") + "."
}

// text gives each folded notice one line, so that a quoted text cannot pass for another notice.
func (m message) text() string {
	lines := make([]string, len(m.notices))
	for i, n := range m.notices {
		if lines[i] = n.Text; m.isFolded() {
			lines[i] = n.Headline + " " + n.Text
		}
		lines[i] = oneLine(lines[i])
	}
	return strings.Join(lines, "\n")
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, sentence.IsBlank), " ")
}

func (m message) linkTo(place string) string {
	if m.console == "" {
		return ""
	}
	return m.console + "#" + place
}

func (m message) link() string {
	place := m.notices[0].Place
	if m.isFolded() {
		place, _, _ = strings.Cut(place, "/")
	}
	return m.linkTo(place)
}

func (m message) linkTitle() string {
	if m.event() == Held && !m.isFolded() {
		return "Open the approval"
	}
	return "Open the console"
}

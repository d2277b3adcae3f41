package dispatcher

import (
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// An UndoReport says what became of each change, newest first. Later releases may add fields.
type UndoReport struct {
	Undone []UndoItem `json:"undone"`
	// Conflicts were left as they are, in whole or in part, mostly because
	// somebody has changed the record since.
	Conflicts []UndoItem `json:"conflicts"`
	// Permanent changes have no inverse, or no before-image any more.
	Permanent []UndoItem `json:"permanent"`
	// Already has those that somebody else, or another undo, had put back by their turn.
	Already []UndoItem `json:"already,omitempty"`
	// Stopped says why the undo ended early. Repeating it goes on from there.
	Stopped string `json:"stopped,omitempty"`
	// Preview is set by a dry run. A request that carries it takes back exactly these changes, or none.
	Preview string `json:"preview,omitempty"`
}

// An UndoItem is one change. Note says why it was not undone, or what stays although it was.
type UndoItem struct {
	Row     int64  `json:"row"`
	Summary string `json:"summary"`
	Note    string `json:"note,omitempty"`

	// These are what Summary and Note were worded from, for the console.
	Parts    *sentence.Summary `json:"-"`
	Obstacle *plan.Obstacle    `json:"-"`
	InPart   bool              `json:"-"`
}

// Complete reports whether every change has been taken back.
func (r *UndoReport) Complete() bool {
	return len(r.Conflicts)+len(r.Permanent) == 0 && r.Stopped == ""
}

// add puts a change in one of the report's lists. why is nil if it was undone.
func (u *undoing) add(list *[]UndoItem, item UndoItem, why *plan.Obstacle) {
	if item.Obstacle = why; item.InPart {
		item.Note = "undone in part: " + why.String()
	} else if why != nil {
		item.Note = why.String()
	}
	*list = append(*list, item)
	u.reported[item.Row] = true
}

// addResults reports each effect. In a preview, one that would be sent counts as undone.
func (u *undoing) addResults(j *job, preview bool) {
	for _, e := range u.effects {
		r, item := j.results[e.Seq], u.items[e.Undo.Row]
		wasSent := r.state == made || (preview && r.state == 0)
		switch {
		case wasSent && r.why != nil:
			item.InPart = true
			u.add(&u.report.Conflicts, item, r.why)
		case r.state == needless:
			item.Note = ""
			u.add(&u.report.Already, item, nil)
		case wasSent:
			u.add(&u.report.Undone, item, nil)
		case r.state == inDoubt:
			u.add(&u.report.Conflicts, item, &plan.Obstacle{Kind: plan.UndoInDoubt, Row: r.row})
		case r.state != 0:
			u.add(&u.report.Conflicts, item, r.why)
		default:
			// It was not reached, so the next plan starts with it.
			u.more, u.selection.Before = true, max(u.selection.Before, item.Row+1)
		}
	}
}

// forAgent returns the report in few words.
func (r *UndoReport) forAgent() self.UndoSummary {
	describe := func(items []UndoItem) []string {
		lines := []string{}
		for _, item := range items[:min(len(items), mostListed)] {
			lines = append(lines, fmt.Sprintf("%s (row %d): %s", item.Summary, item.Row, item.Note))
		}
		if more := len(items) - len(lines); more > 0 {
			lines = append(lines, fmt.Sprintf("and %d more", more))
		}
		return lines
	}
	summary := self.UndoSummary{
		Complete: r.Complete(), Undone: len(r.Undone), Already: len(r.Already), Stopped: r.Stopped,
		Conflicts: describe(r.Conflicts), Permanent: describe(r.Permanent), Stays: []string{},
	}
	for _, item := range r.Undone {
		if item.Note != "" && !slices.Contains(summary.Stays, item.Note) {
			summary.Stays = append(summary.Stays, item.Note)
		}
	}
	return summary
}

package console

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// undoStatus gives the HTTP status of a refusal. Any other is a conflict.
var undoStatus = map[policy.Reason]int{
	policy.InvalidArguments: http.StatusBadRequest,
	policy.MissingRight:     http.StatusForbidden,
	policy.ReadOnly:         http.StatusForbidden,
	policy.TrailUnavailable: http.StatusServiceUnavailable,
	policy.ShuttingDown:     http.StatusServiceUnavailable,
}

func (c *Console) undo(w http.ResponseWriter, r *http.Request, _ service.Caller) error {
	var body struct {
		Row    int64     `json:"row"`
		Caller string    `json:"caller"`
		Since  time.Time `json:"since"`
		DryRun bool      `json:"dry_run"`
		Limit  uint16    `json:"limit"`
		Offset uint32    `json:"offset"`
	}
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	words, err := c.wording(r.Context())
	if err != nil {
		return err
	}
	report, err := c.Dispatcher.Undo(r.Context(), dispatcher.UndoRequest{Row: body.Row, Caller: body.Caller, Since: body.Since, DryRun: body.DryRun})
	if refusal, ok := errors.AsType[*dispatcher.RefusedError](err); ok {
		return httpjson.Error(cmp.Or(undoStatus[policy.Reason(refusal.Reason)], http.StatusConflict), refusal.Reason, refusal.Message)
	} else if err != nil {
		return err
	}
	page := window{cmp.Or(int(body.Limit), math.MaxInt), int(body.Offset)}
	return httpjson.Data(w, undoReport{
		Undone: words.explainUndos(report.Undone, page), Conflicts: words.explainUndos(report.Conflicts, page), Permanent: words.explainUndos(report.Permanent, page),
		Stopped: report.Stopped, Counts: undoCounts{len(report.Undone), len(report.Conflicts), len(report.Permanent)},
	})
}

// An undoReport is the dispatcher's, with a page of each list.
type undoReport struct {
	Undone    []undoItem `json:"undone"`
	Conflicts []undoItem `json:"conflicts"`
	Permanent []undoItem `json:"permanent"`
	Stopped   string     `json:"stopped,omitempty"`
	Counts    undoCounts `json:"counts"`
}

type undoCounts struct {
	Undone    int `json:"undone"`
	Conflicts int `json:"conflicts"`
	Permanent int `json:"permanent"`
}

type undoItem struct {
	dispatcher.UndoItem
	// Why is the note in a merchant's words.
	Why string `json:"why,omitempty"`
}

var plainNotes = strings.NewReplacer(
	"it has no inverse. ", "",
	"it has no inverse", "the store cannot take this back",
	"its effect is not known, so it has no inverse", "its tool does not say how to take it back",
	"no before-image of it is kept", "what it replaced is not on record",
	"sensitive arguments", "private details",
	"settle its row first", "say first whether it happened",
)

func (w wording) explainUndos(items []dispatcher.UndoItem, page window) []undoItem {
	explained := []undoItem{}
	for _, item := range cut(items, page) {
		item.Summary = w.withPlainTimes(item.Summary)
		explained = append(explained, undoItem{item, asSentence(plainNotes.Replace(item.Note))})
	}
	return explained
}

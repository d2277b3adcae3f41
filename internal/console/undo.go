package console

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

// undoStatus gives the HTTP status of a refusal. Any other is a conflict.
var undoStatus = map[policy.Reason]int{
	policy.InvalidArguments: http.StatusBadRequest,
	policy.MissingRight:     http.StatusForbidden,
	policy.ReadOnly:         http.StatusForbidden,
	policy.TrailUnavailable: http.StatusServiceUnavailable,
	policy.ShuttingDown:     http.StatusServiceUnavailable,
}

func (c *Console) undo(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	var body struct {
		Preview string    `json:"preview"`
		Row     int64     `json:"row"`
		Caller  string    `json:"caller"`
		Since   time.Time `json:"since"`
		DryRun  bool      `json:"dry_run"`
		Limit   uint16    `json:"limit"`
		Offset  uint32    `json:"offset"`
	}
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	request := dispatcher.UndoRequest{Row: body.Row, Caller: body.Caller, Since: body.Since, DryRun: body.DryRun, Preview: body.Preview}
	report, err := c.Admin.Undo(r.Context(), viewer, request)
	if refusal, ok := errors.AsType[*dispatcher.RefusedError](err); ok {
		return httpjson.Error(cmp.Or(undoStatus[policy.Reason(refusal.Reason)], http.StatusConflict), refusal.Reason, refusal.Message)
	} else if err != nil {
		return err
	}
	page := window{cmp.Or(int(body.Limit), math.MaxInt), int(body.Offset)}
	return httpjson.Data(w, undoReport{
		Undone:    words.explainUndos(report.Undone, page),
		Conflicts: words.explainUndos(report.Conflicts, page),
		Permanent: words.explainUndos(report.Permanent, page),
		Already:   words.explainUndos(report.Already, page),
		Stopped:   report.Stopped,
		Counts:    undoCounts{len(report.Undone), len(report.Conflicts), len(report.Permanent), len(report.Already), len(report.TakenBack()) - len(report.Undone)},
		Preview:   report.Preview,
	})
}

// An undoReport is the dispatcher's, with a page of each list.
type undoReport struct {
	Undone    []undoItem `json:"undone"`
	Conflicts []undoItem `json:"conflicts"`
	Permanent []undoItem `json:"permanent"`
	Already   []undoItem `json:"already"`
	Stopped   string     `json:"stopped,omitempty"`
	Counts    undoCounts `json:"counts"`
	Preview   string     `json:"preview,omitempty"`
}

type undoCounts struct {
	Undone    int `json:"undone"`
	Conflicts int `json:"conflicts"`
	Permanent int `json:"permanent"`
	Already   int `json:"already"`
	// InPart counts those of the conflicts of which some fields are put back.
	InPart int `json:"in_part"`
}

type undoItem struct {
	dispatcher.UndoItem
	// Why is the note in a merchant's words.
	Why string `json:"why,omitempty"`
}

func whyNotUndone(o *plan.Obstacle) string {
	switch o.Kind {
	case plan.ChangedSince:
		return "its " + o.ChangedFields() + " been changed since"
	case plan.LaterChange, plan.LaterList:
		return "a later change is in the way"
	case plan.Unreadable:
		return "its record cannot be read: " + o.Text
	case plan.InDoubt:
		return "it is not known yet whether it happened; try again once that is settled"
	case plan.UndoInDoubt:
		return "the store did not answer its undo; try again once that is settled"
	case plan.Blocked:
		return "another change to its record has not finished; try again in two minutes"
	case plan.NoInverse:
		return cmp.Or(o.Text, "the store cannot take this back")
	case plan.UnknownEffect:
		return "its tool does not say how to take it back"
	case plan.Expired:
		return "it is too old"
	case plan.Private:
		return "it had private details, so what it replaced was not kept"
	case plan.Unread, plan.LostReply:
		return o.String()
	default:
		return o.Text
	}
}

func (w wording) explainUndos(items []dispatcher.UndoItem, page window) []undoItem {
	explained := []undoItem{}
	for _, item := range cut(items, page) {
		item.Summary, _ = w.headline("", item.Summary, item.Parts)
		why := item.Note
		if item.Obstacle != nil {
			why = whyNotUndone(item.Obstacle)
		}
		if item.InPart {
			why = "undone in part: " + why
		}
		explained = append(explained, undoItem{item, asSentence(why)})
	}
	return explained
}

package console

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A shownEntry is a row of the trail as a sentence.
type shownEntry struct {
	ID       int64          `json:"id"`
	At       time.Time      `json:"at"`
	Who      actor          `json:"who"`
	Category admin.Category `json:"category"`
	Outcome  audit.Outcome  `json:"outcome"`
	Headline string         `json:"headline"`
	// Answer is what became of a held call.
	Answer admin.Verdict `json:"answer,omitempty"`
	// Examples are a plan's first changes.
	Examples string `json:"examples,omitempty"`
	// LeftOut names the rows that an approver said no to.
	LeftOut string `json:"left_out_summary,omitempty"`
	// Why explains a refusal. Theirs is a message or a note that may quote anybody.
	Why    string `json:"why,omitempty"`
	Theirs string `json:"theirs,omitempty"`
	// Automatic marks an act that no person chose.
	Automatic bool `json:"automatic,omitempty"`
	// Plan marks a call whose effects name it as their Parent. The counts are of those, or else of the row itself.
	Plan     bool  `json:"plan"`
	Made     int   `json:"made"`
	Unknown  int   `json:"unknown"`
	Undone   int   `json:"undone"`
	Undoable int   `json:"undoable"`
	Parent   int64 `json:"parent,omitempty"`
	Undoes   int64 `json:"undoes,omitempty"`
	Approval int64 `json:"approval,omitempty"`

	Approver *actor `json:"approver,omitempty"`
	Settler  *actor `json:"settler,omitempty"`
}

// toUndo follows the change that an undo makes. Put before it, "Undo" would name the change that was undone.
const toUndo = ", to undo an earlier change"

func (w wording) entry(e admin.Entry) shownEntry {
	shown := shownEntry{
		ID: e.ID, At: e.At, Who: w.actor(e.Caller), Category: e.Category, Outcome: e.Outcome, Answer: e.Verdict, LeftOut: e.LeftOut,
		Plan: e.IsPlan, Made: e.Changes.Made, Unknown: e.Changes.Unknown, Undone: e.Changes.Undone, Undoable: e.Changes.Undoable,
		Parent: e.ParentID, Undoes: e.Undoes, Approval: e.ApprovalID, Approver: w.actorIfAny(e.ApprovedBy), Settler: w.actorIfAny(e.ResolvedBy),
	}
	shown.Headline, shown.Examples = w.headline(e.Tool, e.Summary, e.Values.Summary)
	switch {
	case len(e.Act) > 0:
		w.describeAct(e, &shown)
	case e.Undoes != 0 && !e.IsPlan:
		shown.Headline += toUndo
	case shown.Examples != "":
		shown.Headline += soleRecord(e.Records)
	}
	switch {
	case e.Outcome == audit.Partial:
		// Its detail tells the agent how to carry on. Each change that failed has a line of its own.
		shown.Why = strings.TrimSpace("Not all of its changes were made. " + refusals[policy.Reason(e.Reason)])
	case e.Outcome == audit.Error && e.ResolvedBy == "":
		shown.Why, shown.Theirs = whyRefused(e.Reason, cmp.Or(e.Values.Said, e.Detail))
	}
	return shown
}

// describeAct words what a person did to the ledger itself.
func (w wording) describeAct(e admin.Entry, shown *shownEntry) {
	if headline := w.describeGoverning(e); headline != "" {
		shown.Headline = headline
		return
	}
	var act struct {
		ID                                 int64
		Tool, Note, Outcome, Why, Evidence string
		Name, Profile, Caller, Summary     string
		Parts                              *sentence.Summary
		LeftOut                            string `json:"left_out_summary"`
	}
	// Arguments that do not fit leave the sentence without their detail.
	_ = json.Unmarshal(e.Act, &act)
	if act.Summary == "" {
		act.Summary, act.Parts = e.ActOn, e.ActOnValues.Summary
	}
	about, _ := w.headline(act.Tool, act.Summary, act.Parts)
	whom := w.quotedName(cmp.Or(act.Caller, auth.Key{Name: act.Name}.CallerID()))
	if act.Caller == auth.Everyone {
		whom = "all agents"
	}
	shown.Theirs = act.Note
	if strings.HasPrefix(e.Tool, "approvals.") {
		shown.Approval = act.ID
	}
	switch e.Tool {
	case "approvals.approve":
		shown.Headline = "Approved: " + about
		if shown.LeftOut = act.LeftOut; act.LeftOut != "" {
			shown.Headline = "Approved in part: " + about
		}
	case "approvals.deny":
		shown.Headline = "Denied: " + about
	case "approvals.withdraw":
		shown.Headline = "Withdrew the approval: " + about
	case audit.ActResolve:
		shown.Headline = "Confirmed that this did not happen: " + about
		if act.Outcome == audit.OK {
			shown.Headline = "Confirmed that this happened: " + about
		}
		if act.Evidence != "" {
			shown.Why, shown.Automatic = asSentence(act.Evidence), true
		}
	case "keys.create":
		shown.Headline = "Added the agent " + whom
	case "grants.create":
		shown.Headline = "Connected the app " + whom
	case "keys.revoke", "grants.revoke":
		shown.Headline = "Ended the access of " + whom
		if act.Why != "" {
			shown.Headline, shown.Why, shown.Automatic = "The access of "+whom+" ended by itself", cmp.Or(endCauses[auth.EndCause(act.Why)], asSentence(act.Why)), true
		}
	case "notices.stop":
		shown.Headline = "Stopped the emails to a member of staff"
	case "keys.pause":
		shown.Headline = "Paused " + whom
	case "keys.resume":
		shown.Headline = "Resumed " + whom
	case "audit.undo":
		if whole := e.Values.Summary; whole != nil && whole.Changes != 1 {
			shown.Headline = fmt.Sprintf("Undo: %d changes", whole.Changes)
		} else if e.Summary != "" {
			shown.Headline += toUndo
		} else {
			shown.Headline = "Undo"
		}
	}
	if act.Profile != "" {
		shown.Headline += ", with the profile " + act.Profile
	}
}

type entryInFull struct {
	shownEntry
	// Changed has what the write changed, if a before-image is kept and the viewer may read the record.
	Changed []field `json:"changed"`
	// Sent is what the caller asked for.
	Sent      []field `json:"sent"`
	Panel     string  `json:"panel,omitempty"`
	MaySettle bool    `json:"may_settle"`
	// Evidence is what the server found in the store, and Settling says that it has yet to finish looking.
	Evidence string `json:"evidence,omitempty"`
	Settling bool   `json:"settling,omitempty"`
	// Advice says where else a person must check.
	Advice []string  `json:"advice,omitempty"`
	Row    audit.Row `json:"row"`
}

// maxArguments bounds those of a row that are sent whole. The audit route has the rest.
const maxArguments = 16 << 10

func (c *Console) showEntry(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	id, err := pathID(r)
	if err != nil {
		return err
	}
	entry, err := c.Admin.Entry(r.Context(), id)
	if err != nil {
		return err
	}
	shown := entryInFull{shownEntry: words.entry(entry.Entry), Changed: words.changed(entry.Reversal, viewer.Caller), Sent: []field{}, Row: entry.Row}
	shown.MaySettle = entry.Category == admin.ToSettle && c.Admin.MaySettle(r.Context(), viewer.Caller, entry.Row) == nil
	shown.Evidence = asSentence(entry.Row.Evidence)
	if entry.Category == admin.ToSettle {
		shown.Settling, shown.Advice = entry.Row.Clues != "", words.adviceOnRow(entry.Row)
	}
	sent := objectOf(entry.Row.Arguments)
	if entry.ParentID != 0 {
		sent = inputOf(entry.Row.Arguments)
	}
	if len(entry.Act) == 0 {
		shown.Sent = words.sentFields(sent, entry.Row)
	}
	if entry.Reversal != nil && entry.Reversal.Input["product_id"] != nil {
		sent = entry.Reversal.Input
	}
	shown.Panel = c.panelLinkOf(entry.Row.Record, sent, nil)
	if len(shown.Row.Arguments) > maxArguments {
		shown.Row.Arguments = nil
	}
	return httpjson.Data(w, shown)
}

// changed reads a before-image, which holds true values under any mask.
func (w wording) changed(r *plan.Reversal, viewer service.Caller) []field {
	if r == nil {
		return []field{}
	}
	made, err := w.tools.Service(r.Service)
	if err != nil || made.Embedded != r.Embedded {
		return []field{}
	}
	declared, _ := made.CompiledEffect()
	lacksRights := func(read registry.Read) bool { return !read.Once && !viewer.HasAll(read.Request.Service.Rights) }
	if declared == nil || !viewer.HasAll(made.Rights) || slices.ContainsFunc(declared.Reads, lacksRights) {
		return []field{}
	}
	before := map[string]any{}
	if declared.Inverse != nil && declared.Inverse.Request.Service.Name == made.Name {
		// Another service's input, such as one that archives a new product, is nothing that the record ever held.
		maps.Copy(before, r.Input)
	}
	maps.Copy(before, r.Restores)
	return slices.DeleteFunc(w.fields(withNotes(r.Left), withNotes(before)), func(f field) bool { return f.Before == nil })
}

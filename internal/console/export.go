package console

import (
	"cmp"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

const (
	exportPage = 500
	// pageTime is how long a client may take to read one page.
	pageTime = 2 * time.Minute
	// exportHead starts with the mark by which a spreadsheet knows UTF-8.
	exportHead = "\uFEFFTime,Who,What,Examples,State,Why,Message or note,Records,Customer,Approved by,Entry\r\n"
)

// export streams what the list would show under the same filters.
func (c *Console) export(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	q := queryOf(r)
	filter := activityFilter(q, viewer, words)
	if q.err != nil {
		return q.err
	}
	filter.Limit, filter.Bars = exportPage, nil
	begun := false
	err := c.Admin.EachPage(r.Context(), filter, func(entries []admin.Entry) error {
		var page strings.Builder
		if !begun {
			w.Header().Set("Content-Type", "text/csv; charset=utf-8")
			w.Header().Set("Content-Disposition", `attachment; filename="activity.csv"`)
			w.Header().Set("Cache-Control", "no-store")
			w.Header().Set("X-Content-Type-Options", "nosniff")
			page.WriteString(exportHead)
			begun = true
		}
		for _, e := range entries {
			page.WriteString(words.exportLine(e, admin.SeesCustomers(viewer.Caller)))
		}
		// Where the deadline cannot be moved, the server's own holds.
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(pageTime))
		_, err := io.WriteString(w, page.String())
		return err
	})
	if err != nil && begun {
		if r.Context().Err() == nil {
			// This logs the cause. It is too late for an answer.
			_ = c.TrailDown(err)
		}
		// A part must not pass for the whole, even in an app that recovers from the abort.
		_, _ = io.WriteString(w, "The export failed here and is not complete.\r\n")
		panic(http.ErrAbortHandler)
	}
	return err
}

func (w wording) exportLine(e admin.Entry, withCustomer bool) string {
	shown := w.entry(e)
	var records []string
	for _, record := range e.Records {
		kind, id, _ := strings.Cut(record.Name, " ")
		records = append(records, label(kind)+" "+cmp.Or(record.Label, id))
	}
	var customer, approver string
	if withCustomer {
		customer = e.Customer
	}
	if shown.Approver != nil {
		approver = shown.Approver.Name
	}
	const mostRecords = 20
	cells := []string{e.At.In(w.zone()).Format("2006-01-02 15:04:05")}
	for _, text := range []string{
		w.quotedName(e.Caller), shown.Headline, shown.Examples, stateOf(e), shown.Why, shown.Theirs, sentence.Briefly(records, mostRecords), customer, approver,
	} {
		cells = append(cells, textCell(text))
	}
	return strings.Join(append(cells, strconv.FormatInt(e.ID, 10)), ",") + "\r\n"
}

var (
	categoryStates = map[admin.Category]string{
		admin.Changed: "Done", admin.ByPeople: "Done", admin.Partly: "Partly done",
		admin.Refused: "Refused or failed", admin.ToSettle: "To check", admin.Reads: "Only looked",
	}
	verdictStates = map[admin.Verdict]string{
		admin.StillWaiting: "Held for approval", admin.WasApproved: "Held, then approved",
		admin.WasDenied: "Held, then denied", admin.Lapsed: "Held, never answered",
	}
)

func stateOf(e admin.Entry) string {
	switch changes := e.Changes; {
	case e.Outcome == audit.Pending:
		return "Under way"
	case changes.Undone > 0 && changes.Undone < changes.Made:
		return "Partly undone"
	case changes.Undone > 0:
		return "Undone"
	}
	return cmp.Or(verdictStates[e.Verdict], categoryStates[e.Category])
}

// innerFormula would start a cell in a spreadsheet that splits lines at semicolons.
var innerFormula = regexp.MustCompile(`;([ "]*[=+@-])`)

// textCell keeps a spreadsheet from reading a text as a formula, a number or a further line.
func textCell(text string) string {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if sentence.IsBlank(r) {
			return ' '
		}
		return r
	}, text))
	if first, size := utf8.DecodeRuneInString(text); size > 0 && !unicode.IsLetter(first) {
		text = "'" + text
	}
	return `"` + strings.ReplaceAll(innerFormula.ReplaceAllString(text, ";'$1"), `"`, `""`) + `"`
}

package dispatcher

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// TakenBack returns the changes that are undone, in whole or in part.
func (r *UndoReport) TakenBack() []UndoItem {
	inPart := slices.DeleteFunc(slices.Clone(r.Conflicts), func(item UndoItem) bool { return !item.InPart })
	return slices.Concat(r.Undone, inPart)
}

// preview is the newest row that the dry run looked at, and a hash of what it would take back.
func (u *undoing) preview() string {
	last := u.selection.UpTo
	for row := range maps.Keys(u.reported) {
		last = max(last, row)
	}
	var lines []string
	for _, item := range u.report.TakenBack() {
		lines = append(lines, fmt.Sprint(item.Row, " ", item.Note))
	}
	slices.Sort(lines)
	return fmt.Sprintf("%d-%.12s", last, jsonvalue.Hash(lines))
}

// lastRowOf returns 0 for no preview.
func lastRowOf(preview string) (int64, *policy.Refusal) {
	number, _, found := strings.Cut(preview, "-")
	row, err := strconv.ParseInt(number, 10, 64)
	if preview != "" && (!found || err != nil) {
		return 0, policy.Refusef(policy.InvalidArguments, "preview must be the code that a dry run gave")
	}
	return row, nil
}

// checkPreview makes the dry run again, and returns the rows that it would take back if those are still the same.
func (d *Dispatcher) checkPreview(ctx context.Context, person auth.Caller, request UndoRequest, selection ledger.Selection) (map[int64]bool, error) {
	request.DryRun = true
	now, err := d.runUndo(ctx, person, request, newUndoing(selection))
	if err != nil {
		return nil, err
	}
	if now.Preview != request.Preview {
		return nil, exported(policy.Refusef(policy.ChangedSince, "this would no longer take back just what the preview listed, so nothing was undone; preview it again"))
	}
	rows := map[int64]bool{}
	for _, item := range now.TakenBack() {
		rows[item.Row] = true
	}
	return rows, nil
}

package self

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/trail"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// ActivityRequest is the input of self.activity.
type ActivityRequest struct {
	Outcome string `json:"outcome,omitempty"`
	Limit   int    `json:"limit,omitempty"`
	Offset  int    `json:"offset,omitempty"`
}

// Activity is the reply of self.activity.
type Activity struct {
	Total      int           `json:"total"`
	NextOffset int           `json:"next_offset,omitempty"`
	Writes     []OwnWrite    `json:"writes"`
	Approvals  []OwnApproval `json:"approvals"`
}

// An OwnWrite is a row of the trail. It has no detail, which may quote a record.
type OwnWrite struct {
	Row        int64  `json:"row"`
	At         string `json:"at"`
	Tool       string `json:"tool"`
	Outcome    string `json:"outcome"`
	Reason     string `json:"reason,omitempty"`
	Summary    string `json:"summary,omitempty"`
	ApprovalID int64  `json:"approval_id,omitempty"`
}

// An OwnApproval has the id of the row that first held its call.
type OwnApproval struct {
	ID        int64  `json:"id"`
	Tool      string `json:"tool"`
	Status    string `json:"status"`
	ExpiresAt string `json:"expires_at"`
	// Note is given for a denial only. That of an approval is for the trail.
	Note string `json:"note,omitempty"`
}

const (
	defaultRows = 20
	maxRows     = 200
)

func activity(ctx context.Context, s Source, in ActivityRequest) (out Activity, err error) {
	filter := trail.Filter{Caller: s.Caller, CallsOnly: true, Outcome: trail.Outcome(in.Outcome), Limit: cmp.Or(in.Limit, defaultRows), Offset: in.Offset}
	if filter.Limit < 1 || filter.Limit > maxRows || filter.Offset < 0 || filter.Offset > math.MaxInt32 || (in.Outcome != "" && !slices.Contains(trail.Outcomes, filter.Outcome)) {
		return out, &service.Error{Code: "invalid_request", Message: fmt.Sprintf("limit is 1 to %d, offset 0 or more, and outcome one of %v", maxRows, trail.Outcomes)}
	}
	page, err := s.Trail.List(ctx, filter)
	if err != nil {
		return out, err
	}
	out = Activity{Total: page.Meta.Total, Writes: []OwnWrite{}, Approvals: []OwnApproval{}}
	if next := in.Offset + len(page.Rows); next < out.Total {
		out.NextOffset = next
	}
	mask := s.Profile.Masks().Hash()
	for _, row := range page.Rows {
		write := OwnWrite{Row: row.ID, At: row.CalledAt.Format(time.RFC3339), Tool: row.Tool, Outcome: string(row.Outcome), Reason: row.Reason, ApprovalID: row.ApprovalID}
		if mask == "" || row.Mask == mask {
			write.Summary = row.Summary
		}
		out.Writes = append(out.Writes, write)
	}
	approvals, err := s.Ledger.ApprovalsOf(ctx, s.Caller, defaultRows)
	for _, a := range approvals {
		own := OwnApproval{ID: a.ID, Tool: a.Tool, Status: string(a.Status), ExpiresAt: a.ExpiresAt.Format(time.RFC3339)}
		if a.Status == ledger.Denied {
			own.Note = a.Note
		}
		out.Approvals = append(out.Approvals, own)
	}
	return out, err
}

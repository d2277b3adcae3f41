package self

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
	// RowsLeftOut counts the rows that the approver said no to.
	RowsLeftOut int `json:"rows_left_out,omitempty"`
	// Note is given for a denial only. That of an approval is for the trail.
	Note string `json:"note,omitempty"`
}

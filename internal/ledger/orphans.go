package ledger

import "net/http"

// An approval closes when its agent's key or grant ends, since nothing could run it. That is
// read from the key and not stored, because a key also ends by the clock.

const (
	fromItsKey = ` FROM mcp_keys k WHERE k.store_id = mcp_approvals.store_id AND k.name = CASE
		WHEN mcp_approvals.caller LIKE 'key:%' THEN substr(mcp_approvals.caller, 5)
		WHEN mcp_approvals.caller LIKE '` + GrantPrefix + `%' THEN mcp_approvals.caller END`

	// keyTimes are null for a caller without a key.
	keyTimes = "(SELECT k.expires_at" + fromItsKey + "), (SELECT k.revoked_at" + fromItsKey + ")"

	// isWaiting takes the time twice.
	isWaiting = "(status = 'waiting' AND expires_at > ? AND NOT EXISTS (SELECT 1" + fromItsKey + " AND (k.revoked_at IS NOT NULL OR k.expires_at <= ?)))"
)

// closeWith closes an open approval if its key has ended.
func (a *Approval) closeWith(key Key) {
	if status := key.Status(); !key.ExpiresAt.IsZero() && status != "active" && (a.Status == Waiting || a.Status == Approved) {
		a.Status, a.AgentEnded = Expired, status
	}
}

// CheckAgent refuses an answer to an approval whose agent's access has ended.
func (a *Approval) CheckAgent() error {
	if a.AgentEnded == "" {
		return nil
	}
	return refusal(http.StatusConflict, "approval %d is closed, because the access of its agent has ended (%s); nothing was changed", a.ID, a.AgentEnded)
}

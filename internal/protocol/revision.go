package protocol

import (
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// revisionHeader is in the form that a lookup need not copy.
var revisionHeader = http.CanonicalHeaderKey(mcp.HeaderProtocolVersion)

// RevisionOf returns the one that a request's header names, or "".
func RevisionOf(r *http.Request) string { return r.Header.Get(revisionHeader) }

func isUnknown(revision string) bool { return revision != "" && !mcp.IsValidProtocolVersion(revision) }

// refuseRevision answers a message whose body or header names an unknown
// revision, or returns nil. mcp-go checks only those that sort after its newest.
func (m Message) refuseRevision(header string) []byte {
	switch {
	case m.Method == string(mcp.MethodInitialize):
		// Its answer names the revision to use.
		return nil
	case m.versioned && m.ID != nil && isUnknown(m.Revision) && !mcp.IsModernProtocol(m.Revision):
		refusal := mcp.UnsupportedProtocolVersionError{Version: jsonvalue.Clip(m.Revision, 80), Supported: mcp.ValidProtocolVersions}.JSONRPCError()
		refusal.ID = mcp.NewRequestId(m.ID)
		return encode(m.ID, refusal)
	case isUnknown(header) && (!m.versioned || !mcp.IsModernProtocol(header)):
		message := "the revision " + jsonvalue.Show(header) + " is not supported; use one of " + strings.Join(mcp.ValidProtocolVersions, ", ")
		return (&Error{mcp.INVALID_REQUEST, message}).ReplyIn(header, m.ID)
	}
	return nil
}

package store

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/netip"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

var myStores = Endpoint{Method: http.MethodGet, Path: "/api/stores/my", list: true}

var errSeveralStores = &service.Error{Code: "store_required", Message: "this install has several stores; start the server with --store-id"}

// CheckOneStore is for a client that is not pinned. It fails unless the
// context's token can only be one of the store that the address stands for.
// Any operator can open a second store at any time, so the answer does not keep.
func (c *Client) CheckOneStore(ctx context.Context, adminToken string) error {
	// The engine picks the store before it looks at credentials.
	_, err := c.Call(WithToken(ctx, ""), me, nil)
	if codeOf(err) == errSeveralStores.Code {
		return errSeveralStores
	} else if err != nil && codeOf(err) != "unauthorized" {
		return err
	}

	// A domain may belong to one of several stores. Naming it shuts out the others' keys.
	if _, err := netip.ParseAddr(c.host()); err != nil && strings.Contains(c.host(), ".") {
		byDomain := *c
		byDomain.storeID = c.host()
		// Not a bare call of /me, which refuses the static token too.
		if _, err := byDomain.WhoAmI(ctx); codeOf(err) != "store_not_found" {
			return err
		}
	}

	// An app with a default store hides the others from all but its static token.
	if adminToken == "" {
		return nil
	}
	reply, err := c.Call(WithToken(ctx, adminToken), myStores, nil)
	if code := codeOf(err); code == "not_found" || code == "forbidden" {
		return nil // an engine from before stores, or an API key
	} else if err != nil {
		return &service.Error{Code: CodeBadReply, Message: "the install's stores could not be counted with the server's own credential (" + err.Error() + "); pass --store-id"}
	}
	var stores []json.RawMessage
	if json.Unmarshal(reply.Data, &stores) != nil || len(stores) > 1 {
		return errSeveralStores
	}
	return nil
}

func codeOf(err error) string {
	var refusal *service.Error
	if errors.As(err, &refusal) {
		return refusal.Code
	}
	return ""
}

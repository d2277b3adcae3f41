package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// The rights of the engine's mcp module, and the one that stands in for both
// on a store without it.
const (
	RightDispatch = "agent.dispatch"
	RightAudit    = "agent.read"
	RightOperate  = "store.operate"
)

var (
	me = Endpoint{Method: http.MethodGet, Path: "/api/admin/me"}
)

// WhoAmI asks the store who the context's token is. An error is a *service.Error.
func (c *Client) WhoAmI(ctx context.Context) (service.Caller, error) {
	reply, err := c.Call(ctx, me, nil)
	var refusal *service.Error
	if errors.As(err, &refusal) && refusal.Status == http.StatusForbidden && refusal.Code == "forbidden" {
		// The static token gets this answer, but so does a key of another
		// store. Only the token can also read the settings.
		if _, err := c.HasModule(ctx); err != nil {
			return service.Caller{}, err
		}
		return service.Caller{ID: string(service.KindToken), Kind: service.KindToken, AllRights: true}, nil
	}
	if err != nil {
		return service.Caller{}, err
	}
	var who struct {
		Superuser struct {
			ID     *int64   `json:"id"`
			Role   string   `json:"role"`
			Rights []string `json:"rights"`
		} `json:"superuser"`
	}
	if json.Unmarshal(reply.Data, &who) != nil || who.Superuser.ID == nil {
		return service.Caller{}, &service.Error{Code: CodeBadReply, Message: "the store did not say who the credential is"}
	}
	if id := *who.Superuser.ID; id != 0 {
		return service.Caller{ID: "user:" + strconv.FormatInt(id, 10), Kind: service.KindUser, Rights: who.Superuser.Rights}, nil
	}
	// The engine lets no agent key write, which a Go service could not know.
	return service.Caller{ID: KeyID(tokenFrom(ctx)), Kind: service.KindStoreKey, Rights: who.Superuser.Rights, ReadOnly: who.Superuser.Role == "agent"}, nil
}

// KeyID names one of the store's API keys without giving it away.
func KeyID(token string) string {
	sum := sha256.Sum256([]byte(token))
	return "storekey:" + hex.EncodeToString(sum[:8])
}

// IsAPIKey reports whether a credential is one of the store's API keys.
func IsAPIKey(token string) bool { return strings.HasPrefix(token, "gck_") }

package mcp

import (
	"context"
	"net/http"
	"strconv"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func engineCaller(r *http.Request) (service.Caller, bool) {
	if !authenticated(r.Context()) {
		return service.Caller{}, false
	}
	switch user := gocommerce.SuperuserFrom(r.Context()); {
	case user == nil:
		return service.Caller{ID: string(service.KindToken), Kind: service.KindToken, AllRights: true}, true
	case user.ID == 0:
		return service.Caller{Kind: service.KindStoreKey, Rights: rightNames(user.Rights), ReadOnly: user.Role == "agent"}, true
	default:
		id := string(service.KindUser) + ":" + strconv.FormatInt(user.ID, 10)
		return service.Caller{ID: id, Kind: service.KindUser, Rights: rightNames(user.Rights)}, true
	}
}

func rightNames(rights []gocommerce.Right) []string {
	names := make([]string, len(rights))
	for i, right := range rights {
		names[i] = string(right)
	}
	return names
}

// withLabel names the caller in the store's own audit, as in "mcp:user:3".
func withLabel(ctx context.Context) context.Context {
	if caller, ok := service.CallerFrom(ctx); ok {
		return gocommerce.WithActorLabel(ctx, "mcp:"+caller.ID)
	}
	return ctx
}

package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const noCaller = "the credential could not be checked; see above"

func (d doctor) reachable(ctx context.Context) Check {
	const name = "reachable"
	if _, err := d.client.Call(ctx, store.Endpoint{Method: http.MethodGet, Path: "/health/ready"}, nil); err != nil {
		return failed(name, err.Error(), "check that the store and its database run, and that --store is its base URL")
	}
	return passed(name, "%s is ready", cmp.Or(d.client.URL(), "the store in this process"))
}

// credential also returns who the token is, or nil.
func (d doctor) credential(ctx context.Context) (Check, *service.Caller) {
	const name = "credential"
	if d.Token == "" {
		return skipped(name, "GOCOMMERCE_ADMIN_TOKEN is not set"), nil
	}
	caller, err := d.client.WhoAmI(ctx)
	switch code := codeOf(err); {
	case code == "store_required", code == "store_not_found":
		return skipped(name, "it is not settled which store to ask"), nil
	case err != nil:
		return failed(name, err.Error(), "set GOCOMMERCE_ADMIN_TOKEN to a static admin token, an API key or a session of this store"), nil
	case caller.AllRights:
		return passed(name, "the static admin token, with every right"), &caller
	}
	return passed(name, "%s, with %d of the store's rights", caller.ID, len(caller.Rights)), &caller
}

func (d doctor) dispatch(ctx context.Context, caller *service.Caller) Check {
	const name = "dispatch"
	if caller == nil {
		return skipped(name, noCaller)
	}
	hasModule, err := d.client.HasModule(ctx)
	if err != nil {
		return failed(name, err.Error(), "let this credential read GET /api/admin/settings")
	}
	dispatch, audit, other := store.RightDispatch, store.RightAudit, ""
	if !hasModule {
		dispatch, audit = cmp.Or(d.DispatchRight, store.RightOperate), cmp.Or(d.AuditRight, store.RightOperate)
		other = ", or name a right that it has with --dispatch-right"
	}
	switch {
	case !caller.Has(dispatch):
		return failed(name, fmt.Sprintf("%s lacks the right %s", caller.ID, dispatch), "grant it in the store"+other)
	case !caller.Has(audit):
		return passed(name, "it may call tools (%s), but not read the trail over HTTP (%s)", dispatch, audit)
	}
	return passed(name, "it may call tools (%s) and read the trail (%s)", dispatch, audit)
}

func (d doctor) stores(ctx context.Context, caller *service.Caller) Check {
	const name, pin = "stores", "pass --store-id with the store's id, which GET /api/stores/my lists"
	if d.Store.StoreID != "" {
		// The engine picks the store before it looks at credentials.
		_, err := d.client.WhoAmI(store.WithToken(ctx, ""))
		if err != nil && codeOf(err) != "unauthorized" {
			return failed(name, err.Error(), pin)
		}
		return passed(name, "pinned to %s", d.Store.StoreID)
	}
	token := d.Token
	if caller == nil {
		token = ""
	}
	switch err := d.client.CheckOneStore(ctx, token); {
	case err != nil && codeOf(err) != "unauthorized":
		return failed(name, err.Error(), pin)
	case caller == nil || caller.Kind != service.KindToken:
		return skipped(name, "only the static admin token sees the other stores of an app with a default store; if there are any, pass --store-id")
	}
	return passed(name, "the address stands for one store")
}

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*service.Error](err); ok {
		return refusal.Code
	}
	return ""
}

package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/server"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// asOperator gives Go code the context of an admin route, however the call came.
// Such code may use the app without its API, and the engine reads the context
// to show costs, mask personal data and name who made a change.
func asOperator[In, Out any](api innerAPI, call func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	if call == nil {
		return nil // for the server to report
	}
	return func(ctx context.Context, in In) (Out, error) {
		ctx, err := api.operatorContext(ctx)
		if err != nil {
			var nothing Out
			return nothing, err
		}
		return call(withLabel(ctx), in)
	}
}

func (a innerAPI) operatorContext(ctx context.Context) (context.Context, error) {
	if authenticated(ctx) {
		return ctx, nil
	}
	user, err := a.lookUpOperator(ctx)
	if err != nil {
		return nil, err
	}
	if user != nil {
		ctx = gocommerce.WithSuperuser(ctx, user)
	}
	return gocommerce.WithOperatorView(ctx), nil
}

type operatorLookupKey struct{}

// lookUpOperator returns who the call's credential is, or nil for the static token.
// The admin API does not tell a key's id or kind. So this sends a request to
// the module's own admin route, and takes the superuser that the engine set there.
func (a innerAPI) lookUpOperator(ctx context.Context) (*gocommerce.Superuser, error) {
	found := make(chan *gocommerce.Superuser, 1)
	ctx = context.WithValue(ctx, operatorLookupKey{}, found)
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, adminPath, http.NoBody)
	if err != nil {
		return nil, err
	}
	// The same host and address as the server's other inner calls.
	r.Host = "localhost"
	r.RemoteAddr = "127.0.0.1:0"
	r.Header.Set("Authorization", "Bearer "+server.StoreCredential(ctx))

	reply := &bufferedReply{header: http.Header{}}
	a.ServeHTTP(reply, r)
	select {
	case user := <-found:
		return user, nil
	default:
		return nil, reply.refusal()
	}
}

// answerOperatorLookup reports whether ctx is that of a lookup, and if so answers it.
func answerOperatorLookup(ctx context.Context) bool {
	found, ok := ctx.Value(operatorLookupKey{}).(chan *gocommerce.Superuser)
	if ok {
		found <- gocommerce.SuperuserFrom(ctx)
	}
	return ok
}

// A bufferedReply keeps the engine's answer to a lookup.
type bufferedReply struct {
	bytes.Buffer
	header http.Header
	status int
}

func (b *bufferedReply) Header() http.Header { return b.header }

func (b *bufferedReply) WriteHeader(status int) { b.status = status }

// refusal passes on the engine's reason, such as a key that is over its rate.
func (b *bufferedReply) refusal() error {
	var envelope struct {
		Error struct{ Code, Message string }
	}
	if json.Unmarshal(b.Bytes(), &envelope) != nil || envelope.Error.Code == "" {
		return &service.Error{Code: "store_unavailable", Message: "the store did not say who the caller is"}
	}
	return &service.Error{Status: b.status, Code: envelope.Error.Code, Message: envelope.Error.Message}
}

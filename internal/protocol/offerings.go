package protocol

import (
	"context"
	"errors"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// As with tools, mcp-go knows one prompt and one resource, to which every request is renamed.
const (
	everyResource = "gocommerce-mcp:dispatch"
	jsonType      = "application/json"
)

func (a *Adapter) offered(ctx context.Context) *registry.Set {
	return a.dispatcher.Tools(ctx).InStore(ctx)
}

func (a *Adapter) hookOfferings(hooks *mcpserver.Hooks) {
	hooks.AddBeforeGetPrompt(func(ctx context.Context, _ any, request *mcp.GetPromptRequest) {
		exchangeFrom(ctx).asked, request.Params.Name = request.Params.Name, everyTool
	})
	hooks.AddBeforeReadResource(func(ctx context.Context, _ any, request *mcp.ReadResourceRequest) {
		exchangeFrom(ctx).asked, request.Params.URI = request.Params.URI, everyResource
	})
	hooks.AddAfterListPrompts(a.listPrompts)
	hooks.AddAfterListResources(a.listResources)
	hooks.AddAfterListResourceTemplates(a.listTemplates)
}

func (a *Adapter) listPrompts(ctx context.Context, _ any, _ *mcp.ListPromptsRequest, result *mcp.ListPromptsResult) {
	result.Prompts = []mcp.Prompt{}
	for _, p := range a.offered(ctx).Prompts() {
		listed := mcp.Prompt{Name: p.Name, Title: p.Title, Description: p.Description}
		for _, argument := range p.Arguments {
			listed.Arguments = append(listed.Arguments, mcp.PromptArgument{Name: argument.Name, Description: argument.Description, Required: argument.Required})
		}
		result.Prompts = append(result.Prompts, listed)
	}
}

func (a *Adapter) getPrompt(ctx context.Context, _ mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	name, prompts := exchangeFrom(ctx).asked, a.offered(ctx).Prompts()
	at := slices.IndexFunc(prompts, func(p *registry.Prompt) bool { return p.Name == name })
	if at < 0 {
		return nil, mcpserver.NewHandlerError(&Error{mcp.INVALID_PARAMS, "unknown prompt " + jsonvalue.Show(name)})
	}
	text, err := prompts[at].Fill(exchangeFrom(ctx).arguments)
	if err != nil {
		return nil, mcpserver.NewHandlerError(&Error{mcp.INVALID_PARAMS, err.Error()})
	}
	return mcp.NewGetPromptResult(prompts[at].Description, []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text))}), nil
}

func (a *Adapter) listResources(ctx context.Context, _ any, _ *mcp.ListResourcesRequest, result *mcp.ListResourcesResult) {
	result.Resources = []mcp.Resource{}
	for _, r := range a.offered(ctx).Resources() {
		if !r.IsTemplate() {
			result.Resources = append(result.Resources, mcp.Resource{URI: r.URI, Name: r.Name, Title: r.Title, Description: r.Description, MIMEType: jsonType})
		}
	}
}

func (a *Adapter) listTemplates(ctx context.Context, _ any, _ *mcp.ListResourceTemplatesRequest, result *mcp.ListResourceTemplatesResult) {
	result.ResourceTemplates = []mcp.ResourceTemplate{}
	for _, r := range a.offered(ctx).Resources() {
		if r.IsTemplate() {
			listed := mcp.NewResourceTemplate(r.URI, r.Name)
			listed.Title, listed.Description, listed.MIMEType = r.Title, r.Description, jsonType
			result.ResourceTemplates = append(result.ResourceTemplates, listed)
		}
	}
}

// readResource is a call of the resource's tool, with the same rights, masks and trail.
func (a *Adapter) readResource(ctx context.Context, _ mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	uri, offered := exchangeFrom(ctx).asked, a.offered(ctx)
	tool, arguments := offered.Resolve(uri)
	if tool == "" {
		// The dispatcher refuses a tool that is withheld, and puts the attempt on the trail.
		tool, arguments = offered.Everything().Resolve(uri)
	}
	if tool == "" {
		return nil, missingResource(ctx, uri, noSuchResource)
	}
	result, err := a.dispatch(ctx, tool, jsonvalue.MustEncode(arguments))
	if err != nil {
		return nil, readFailure(ctx, uri, err)
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: jsonType, Text: string(result)}}, nil
}

const noSuchResource = "there is no such resource"

func readFailure(ctx context.Context, uri string, err error) error {
	var reason policy.Reason
	if refused, ours := errors.AsType[*dispatcher.RefusedError](err); ours {
		reason = policy.Reason(refused.Reason)
	}
	ofStore, _ := errors.AsType[*service.Error](err)
	switch {
	case reason == policy.UnknownTool:
		return missingResource(ctx, uri, noSuchResource)
	case protocolErrors[reason] == mcp.INVALID_REQUEST:
		return mcpserver.NewHandlerError(&Error{mcp.INVALID_REQUEST, err.Error()})
	case protocolErrors[reason] == mcp.INVALID_PARAMS,
		reason == policy.InvalidArguments,
		ofStore != nil && ofStore.Code == "not_found":
		return missingResource(ctx, uri, err.Error())
	}
	return mcpserver.NewHandlerError(&Error{mcp.INTERNAL_ERROR, err.Error()})
}

// A missingError names the URI in its data, as the specification asks.
type missingError struct{ mcp.JSONRPCErrorDetails }

func (e missingError) Error() string { return e.Message }

func (e missingError) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{JSONRPC: mcp.JSONRPC_VERSION, Error: e.JSONRPCErrorDetails}
}

func missingResource(ctx context.Context, uri, why string) error {
	code := mcp.RESOURCE_NOT_FOUND
	if info := mcpserver.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		code = mcp.INVALID_PARAMS
	}
	return mcpserver.NewHandlerError(missingError{mcp.JSONRPCErrorDetails{Code: code, Message: why, Data: map[string]string{"uri": jsonvalue.Clip(uri, 2000)}}})
}

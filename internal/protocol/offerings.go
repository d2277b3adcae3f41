package protocol

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// As with tools, mcp-go knows one prompt and one resource, to which every request is renamed.
const (
	everyResource = "gocommerce-mcp:dispatch"
	jsonType      = "application/json"
)

func (a *Adapter) offered(ctx context.Context) *registry.Set {
	return (*registry.Set)(a.dispatcher.Tools(ctx)).InStore(ctx)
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

func (a *Adapter) getPrompt(ctx context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	name, prompts := exchangeFrom(ctx).asked, a.offered(ctx).Prompts()
	at := slices.IndexFunc(prompts, func(p *registry.Prompt) bool { return p.Name == name })
	if at < 0 {
		return nil, mcpserver.NewHandlerError(&Error{mcp.INVALID_PARAMS, "unknown prompt " + jsonvalue.Show(name)})
	}
	text, err := prompts[at].Fill(request.Params.Arguments)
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
	var found *registry.Resource
	for _, r := range offered.Resources() {
		if r.Match(uri) != nil && (found == nil || !r.IsTemplate()) {
			found = r
		}
	}
	if found == nil {
		return nil, missingResource(ctx, uri, "there is no such resource")
	}
	result, err := a.dispatcher.Call(ctx, offered.ToolOf(found), jsonvalue.MustEncode(found.Match(uri)))
	switch {
	case err == nil:
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: jsonType, Text: string(result)}}, nil
	case namesNothing(err):
		return nil, missingResource(ctx, uri, err.Error())
	}
	return nil, mcpserver.NewHandlerError(&Error{mcp.INTERNAL_ERROR, err.Error()})
}

func namesNothing(err error) bool {
	if refused, ours := errors.AsType[*dispatcher.RefusedError](err); ours {
		return refused.Reason == string(policy.InvalidArguments) ||
			(refused.Reason == string(policy.LookupFailed) && strings.HasPrefix(refused.Message, "not_found:"))
	}
	refusal, ok := errors.AsType[*service.Error](err)
	return ok && refusal.Code == "not_found"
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

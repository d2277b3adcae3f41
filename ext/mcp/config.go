package mcp

import (
	"context"
	"encoding/json"
	"io/fs"
	"time"

	gocommerce "github.com/itswadesh/gocommerce/core"
	"go.opentelemetry.io/otel/metric"

	"github.com/gocommerce-mcp/gocommerce-mcp/server"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Config describes the module. The zero value serves the built-in tools.
// Write it with field names: later releases may add fields.
type Config struct {
	// ServerName is what clients are told the server is called. Default "gocommerce".
	ServerName string
	// ReadOnly withholds every mutating tool, on every transport.
	ReadOnly bool
	// Tools are served beside the tool files. A repeated name fails start-up.
	Tools []Tool

	// AdminToken is the credential that the store gets from ServeStdio, and on behalf of keys.
	// Default: the first of the app's AdminTokens.
	AdminToken string
	// Key is a key (mck_…) for ServeStdio to act as.
	Key string
	// Profile binds every caller who has none of their own.
	Profile string
	// PublicURL is where people and hosted clients reach the app, such as
	// "https://shop.example.com". It switches OAuth on for /x/mcp, and gives held calls
	// a link. A proxy must send /.well-known/oauth-* to /x/mcp/.well-known/oauth-*.
	PublicURL string
	// PanelURL, MaxResult, Rights, Rate, ApprovalWebhook, ApprovalWebhookFormat,
	// WebhookEvents, SMTP, KeepReads and KeepUndo are as in server.Config.
	// Without SMTP, email goes through the engine's notifier.
	PanelURL              string
	MaxResult             int
	Rights                []gocommerce.Right
	Rate                  int
	ApprovalWebhook       string
	ApprovalWebhookFormat string
	WebhookEvents         []string
	SMTP                  string
	KeepReads             time.Duration
	KeepUndo              time.Duration
	// MeterProvider gets the module's OpenTelemetry metrics. Nil records none.
	MeterProvider metric.MeterProvider
	// ToolFiles holds the tool files, and ToolsDir names a folder of them. Set
	// at most one; either replaces the built-in tools.
	ToolFiles fs.FS
	ToolsDir  string
	// Toolsets names the subfolders to serve as well, or "all".
	Toolsets []string
	// Disable names tools to leave out.
	Disable []string
	// Services are offered to tool files beside the store's.
	Services []service.Service
	// IgnoreArguments are dropped from calls instead of refused.
	IgnoreArguments []string
	// AllowedOrigins are the other origins whose pages may call the server,
	// such as "https://admin.example.com".
	AllowedOrigins []string
}

// A Tool is written wholly in Go. Its calls are checked, withheld and recorded
// like any other's.
type Tool struct {
	Name, Description string
	// InputSchema is the JSON Schema of the arguments, and is enforced.
	// Nil takes no arguments.
	InputSchema map[string]any
	// Mutates marks a tool that changes something.
	Mutates bool
	// Rights are all needed.
	Rights []gocommerce.Right
	// Call returns a value that encoding/json can write. Its context is bound
	// to the caller's store, and has the operator view. gocommerce.SuperuserFrom
	// gives the store's credential behind the call, or nil for a static token;
	// service.CallerFrom gives the caller and the rights that apply.
	Call func(ctx context.Context, args json.RawMessage) (any, error)
}

// forServer is the one place where Config becomes the server's.
func (c Config) forServer(app *gocommerce.App) server.Config {
	api := newInnerAPI(app, c.adminToken(app))
	cfg := server.Config{
		Name:                  c.ServerName,
		ReadOnly:              c.ReadOnly,
		AdminToken:            c.adminToken(app),
		Key:                   c.Key,
		Profile:               c.Profile,
		Rate:                  c.Rate,
		PublicURL:             c.PublicURL,
		PanelURL:              c.PanelURL,
		MaxResult:             c.MaxResult,
		ApprovalWebhook:       c.ApprovalWebhook,
		ApprovalWebhookFormat: c.ApprovalWebhookFormat,
		WebhookEvents:         c.WebhookEvents,
		SMTP:                  c.SMTP,
		KeepReads:             c.KeepReads,
		KeepUndo:              c.KeepUndo,
		MeterProvider:         c.MeterProvider,
		Tools:                 c.ToolFiles,
		ToolsDir:              c.ToolsDir,
		Toolsets:              c.Toolsets,
		Disable:               c.Disable,
		IgnoreArguments:       c.IgnoreArguments,
		AllowedOrigins:        c.AllowedOrigins,
		// Which names the app answers to is the app's business.
		AllowedHosts: []string{"*"},
		Logger:       app.Log(),
		StoreHandler: api,
		Engine: &server.Engine{
			DB: app.DB(), StoreFrom: gocommerce.StoreFrom, WithStore: gocommerce.WithStore, Caller: engineCaller, Mail: mailThrough(app),
		},
	}
	if c.Rights != nil {
		cfg.Rights = rightNames(c.Rights)
	}
	for _, s := range c.Services {
		s.Call = asOperator(api, s.Call)
		cfg.Services = append(cfg.Services, s)
	}
	for _, t := range c.Tools {
		cfg.GoTools = append(cfg.GoTools, service.Tool{
			Name: t.Name, Description: t.Description, InputSchema: t.InputSchema,
			Mutating: t.Mutates, Rights: rightNames(t.Rights), Call: asOperator(api, t.Call),
		})
	}
	return cfg
}

func (c Config) adminToken(app *gocommerce.App) string {
	if tokens := app.Config().AdminTokens; c.AdminToken == "" && len(tokens) > 0 {
		return tokens[0]
	}
	return c.AdminToken
}

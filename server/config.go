package server

import (
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// The defaults of Config.Rate, Config.KeepReads and Config.KeepUndo.
const (
	DefaultRate      = 6000
	DefaultKeepReads = 30 * 24 * time.Hour
	DefaultKeepUndo  = 30 * 24 * time.Hour
)

// Config describes a server. Only the store is required.
// Write it with field names: later releases may add fields.
type Config struct {
	// StoreURL is the store's address. StoreHandler is the store itself, called
	// in process. Set exactly one.
	StoreURL     string
	StoreHandler http.Handler
	// StoreTransport reaches StoreURL, as through a proxy or with a private CA. It must
	// not repeat a request by itself. Nil connects directly, with the system's roots.
	StoreTransport http.RoundTripper
	// StoreID pins the server to one store of an install that has several. It
	// is the store's id, which starts with "store_".
	StoreID string
	// PublicURL is where people and hosted clients reach this server, such as
	// "https://agents.example.com". It switches OAuth on, and gives held calls a link.
	PublicURL string
	// PanelURL is the public address of the store's admin panel. With it, results and approvals link to their records.
	PanelURL string
	// AdminToken is the store credential that ServeStdio and Call use.
	// The store also gets it on behalf of keys. Other HTTP callers bring their own.
	AdminToken string
	// Key is a key of this server (mck_…) for ServeStdio and Call to act as.
	Key string

	// Name is what clients are told the server is called. Default "gocommerce".
	Name string
	// Tools holds the tool files, and ToolsDir names a folder of them. Set at
	// most one; either replaces the built-in tools.
	Tools    fs.FS
	ToolsDir string
	// Watch reloads ToolsDir whenever its content changes.
	Watch bool
	// Toolsets names the subfolders to serve as well, or "all".
	Toolsets []string
	// Disable names tools to leave out.
	Disable []string
	// Services are offered to tool files beside the store's.
	Services []service.Service
	// GoTools are served beside the tool files. A repeated name is an error.
	GoTools []service.Tool

	// Profile binds every caller who has none: store credentials, ServeStdio,
	// Call, and agent keys made without one. The default is "default", which has
	// limits. "unrestricted" has none.
	Profile string
	// ReadOnly withholds every mutating tool, on every transport.
	ReadOnly bool
	// Rights caps the rights that tools may use, for every caller. Nil is no cap.
	Rights []string
	// Rate is how many calls a minute each caller may make of this process.
	// Default DefaultRate; below 0 there is no limit.
	Rate int
	// ApprovalWebhook is a URL that gets a POST when a call is held.
	ApprovalWebhook string
	// ApprovalWebhookFormat is "slack", "discord", "teams" or "ntfy". The default goes by the URL's host, and is else "slack".
	ApprovalWebhookFormat string
	// WebhookEvents are what the webhook is told: "held", which is the default, "doubt", "limit", "key", "digest" or "all".
	WebhookEvents []string
	// SMTP is the mail server for the notices that people choose in the console,
	// such as "smtp://user:password@mail.example.com:587?from=agents@example.com".
	SMTP string
	// MaxResult lowers the size of a result, in bytes, from 100,000.
	MaxResult int
	// IgnoreArguments are dropped from calls instead of refused. Some clients
	// add keys of their own.
	IgnoreArguments []string
	// DispatchRight and AuditRight stand in for agent.dispatch and agent.read
	// on a store that lacks them. Default "store.operate".
	DispatchRight, AuditRight string

	// DataDir holds the trail's SQLite file, and is made if needed. Default
	// "gocommerce-mcp-data" in the working directory.
	DataDir string
	// DatabaseURL keeps the trail in PostgreSQL instead, which replicas can share.
	DatabaseURL string
	// KeepReads is how long the rows of reads stay. Default DefaultKeepReads;
	// below 0 they stay for ever, as those of writes do.
	KeepReads time.Duration
	// KeepUndo is how long a change can be undone. Default DefaultKeepUndo; below 0, for ever.
	KeepUndo time.Duration
	// Rebind accepts a trail that was made for the store at another address.
	Rebind bool

	// AllowedHosts are Host names accepted on a loopback address, beside
	// localhost; a reverse proxy needs its public name here. "*" accepts any.
	AllowedHosts []string
	// AllowedOrigins are the other origins whose pages may call the server,
	// such as "https://admin.example.com".
	AllowedOrigins []string

	// Engine is set by the ext/mcp module; other programs leave it nil.
	Engine *Engine

	// Logger gets the server's log. Default slog.Default().
	Logger *slog.Logger
	// MeterProvider gets the server's OpenTelemetry metrics. Nil records none.
	MeterProvider metric.MeterProvider
	// TracerProvider gets a span for each call. Nil makes none.
	TracerProvider trace.TracerProvider
}
